//! Which source of AWS credentials wins. `[default]` always has the keys of another account.

use crate::aws_stand_in::{scope, simple};
use crate::credentials::{ROLE, profile, signer, with_provider};
use crate::lab::{ACCESS_KEY, INSTANCE, Lab, SECRET};

/// Has keys for the profiles `default`, `dev` and `ci`.
fn with_config(config: &str) -> Lab {
    let mut lab = Lab::new(INSTANCE, simple);
    lab.set("AWS_REGION", "eu-west-1");
    lab.file("home/.aws/credentials", &["default", "dev", "ci"].map(profile).concat());
    lab.file("home/.aws/config", &config.replace("ROLE/", ROLE));
    lab
}

/// The access key of each signed request.
#[cfg(unix)]
#[track_caller]
fn signers(lab: &Lab) -> Vec<String> {
    let requests = lab.assert_clean();
    let signed = requests.iter().filter(|request| !request.header("authorization").is_empty());
    signed.map(|request| scope(request).access_key.into()).collect()
}

#[test]
fn each_source_wins_over_those_before_it() {
    let mut lab = with_config("");
    assert_eq!(signer(&lab), "AKIAdefault");
    assert_eq!(signer(lab.set("AWS_DEFAULT_PROFILE", "dev")), "AKIAdev");
    assert_eq!(signer(lab.set("AWS_PROFILE", "ci")), "AKIAci");
    let token = lab.file("token", SECRET);
    lab.set("AWS_WEB_IDENTITY_TOKEN_FILE", &token).assert_refused("without AWS_ROLE_ARN");
    assert_eq!(signer(lab.set("AWS_ROLE_ARN", &format!("{ROLE}WEB"))), "ASIAWEB");
    lab.set("AWS_ACCESS_KEY", "AKIAold").set("AWS_SECRET_KEY", SECRET);
    assert_eq!(signer(&lab), "AKIAold");
    assert_eq!(signer(lab.set("AWS_ACCESS_KEY_ID", ACCESS_KEY)), ACCESS_KEY);
    lab.repository.write("main.tf", with_provider("profile = \"dev\""));
    assert_eq!(signer(&lab), "AKIAdev");
}

#[test]
fn the_older_profile_variable_gives_the_region_too() {
    let mut lab = with_config("[default]\nregion = us-east-1\n[profile dev]\nregion = sa-east-1");
    let requests = lab.unset("AWS_REGION").set("AWS_DEFAULT_PROFILE", "dev").assert_clean();
    assert_eq!(scope(&requests[0]).region, "sa-east-1");
}

#[test]
fn a_profiles_keys_win_over_its_other_sources() {
    for settings in [
        "sso_start_url = https://sso.invalid\nsso_region = eu-west-1\nsso_account_id = 1\nsso_role_name = R",
        "login_session = arn:aws:iam::111111111111:user/me",
        "credential_process = false",
    ] {
        let mut lab = with_config(&format!("[profile dev]\n{settings}"));
        assert_eq!(signer(lab.set("AWS_PROFILE", "dev")), "AKIAdev");
    }
}

#[test]
fn indented_keys_and_a_name_with_a_space() {
    let mut lab = with_config("[profile my team]\n  region = sa-east-1");
    let text = [profile("default"), profile("team").replace("[team", "[my team")].concat();
    lab.file("home/.aws/credentials", &text.replace("aws_", "  aws_"));
    assert_eq!(signer(&lab), "AKIAdefault");
    let requests = lab.unset("AWS_REGION").set("AWS_PROFILE", "my team").assert_clean();
    let signed = scope(&requests[0]);
    assert_eq!((signed.access_key, signed.region), ("AKIAteam", "sa-east-1"));
}

#[cfg(unix)]
#[test]
fn a_profiles_role_is_assumed_from_any_source() {
    let keys = format!(r#"{{"Version":1,"AccessKeyId":"AKIAvault","SecretAccessKey":"{SECRET}"}}"#);
    let mut lab = with_config("");
    let token = lab.file("token", SECRET);
    lab.set("PATH", "/bin:/usr/bin")
        .set("AWS_ACCESS_KEY_ID", ACCESS_KEY)
        .set("AWS_SECRET_ACCESS_KEY", SECRET);
    let cases: [(_, _, &[_]); 7] = [
        ("p", format!("credential_process = echo '{keys}'"), &["AKIAvault", "ASIAP"]),
        ("p", "credential_source = Environment".into(), &[ACCESS_KEY, "ASIAP"]),
        ("p", format!("web_identity_token_file = {token}"), &["ASIAP"]),
        ("p", "source_profile = hop".into(), &["AKIAci", "ASIAHOP", "ASIAP"]),
        ("dev", String::new(), &["AKIAdev", "ASIAP"]),
        ("dev", "source_profile = dev".into(), &["AKIAdev", "ASIAP"]),
        ("dev", "source_profile = ci".into(), &["AKIAci", "ASIAP"]),
    ];
    for (name, source, expected) in cases {
        let config = format!(
            "[profile hop]\nrole_arn = {ROLE}HOP\nsource_profile = ci\n\
             [profile {name}]\nrole_arn = {ROLE}P\n{source}"
        );
        lab.file("home/.aws/config", &config);
        lab.repository.write("main.tf", with_provider(&format!("profile = {name:?}")));
        assert_eq!(signers(&lab), expected, "{source}");
    }
}

#[test]
fn a_broken_profile_is_an_error_that_says_why() {
    let cases = [
        ("source_profile = dev", "has `source_profile` but no `role_arn`"),
        ("role_arn = ROLE/A\nsource_profile = hunter2", "names no profile"),
        ("role_arn = ROLE/A\nsource_profile = p", "has no credentials"),
        ("role_arn = ROLE/A\ncredential_source = hunter2", "not one that AWS defines"),
        ("role_arn = ROLE/A\nsource_profile = dev\nmfa_serial = 1", "`mfa_serial`"),
        ("sso_region = eu-west-1", "lacks `sso_start_url`"),
        ("sso_session = s\nsso_start_url = a\n[sso-session s]\nsso_start_url = b", "differ in"),
    ];
    for (settings, cause) in cases {
        let mut lab = with_config(&format!("[profile p]\n{settings}"));
        lab.set("AWS_PROFILE", "p").assert_refused(cause);
    }
}
