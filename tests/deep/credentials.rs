//! Each source of AWS credentials.

use crate::aws_stand_in::{scope, simple};
use crate::lab::{ACCESS_KEY, INSTANCE, Lab, SECRET};
use crate::server::{Reply, Request, Server};

const ROLE: &str = "arn:aws:iam::111111111111:role/";

pub fn profile(name: &str) -> String {
    format!("[{name}]\naws_access_key_id = AKIA{name}\naws_secret_access_key = {SECRET}\n")
}

pub fn with_provider(settings: &str) -> String {
    format!("provider \"aws\" {{\n{settings}\n}}\n{INSTANCE}")
}

/// Requires a clean run, and gives the access key that asked for the subnets.
#[track_caller]
pub fn signer(lab: &Lab) -> String {
    scope(lab.assert_clean().last().unwrap()).access_key.into()
}

#[test]
fn the_environment() {
    let requests = Lab::aws(INSTANCE, simple).assert_clean();
    let signed = scope(&requests[0]);
    assert_eq!((signed.access_key, signed.region), (ACCESS_KEY, "eu-west-1"));
    assert_eq!(requests[0].header("x-amz-security-token"), "session-hunter2");
}

#[test]
fn the_profile_in_the_environment_gives_keys_and_a_region() {
    let mut lab = Lab::new(INSTANCE, simple);
    lab.file("home/.aws/credentials", &format!("\u{feff}{}", profile("dev").replace('\n', "\r\n")));
    lab.file("home/.aws/config", "[profile dev]\nregion = ca-central-1");
    let requests = lab.set("AWS_PROFILE", "dev").assert_clean();
    let signed = scope(&requests[0]);
    assert_eq!((signed.access_key, signed.region), ("AKIAdev", "ca-central-1"));
}

#[test]
fn a_named_profile_wins_over_keys_in_the_environment() {
    let lab = Lab::aws(&with_provider("profile = \"dev\""), simple);
    lab.assert_refused("no credentials were found for the profile \"dev\"");
    lab.file("home/.aws/credentials", &(profile("dev") + &profile("ci")));
    assert_eq!(signer(&lab), "AKIAdev");
    lab.configure_aws("profile = \"ci\"");
    assert_eq!(signer(&lab), "AKIAci");
}

#[test]
fn keys_in_the_provider_block_or_the_plugin_block() {
    let keys =
        "access_key = \"AKIAblock\"\nsecret_key = sensitive(\"hunter2\")\ntoken = \"hunter2\"";
    let lab = Lab::aws(&with_provider(keys), simple);
    assert_eq!(signer(&lab), "AKIAblock");
    lab.configure_aws("access_key = \"AKIAplugin\"\nsecret_key = \"hunter2\"");
    let request = &lab.assert_clean()[0];
    assert_eq!(scope(request).access_key, "AKIAplugin");
    assert_eq!(request.header("x-amz-security-token"), "");
}

#[test]
fn a_named_credentials_file() {
    let main = with_provider("shared_credentials_files = [\"~/keys\", \"~/absent\"]");
    let mut lab = Lab::new(&main, simple);
    lab.set("AWS_REGION", "eu-west-1").file("home/keys", &profile("default"));
    assert_eq!(signer(&lab), "AKIAdefault");
    let path = lab.file("other keys", &profile("ci"));
    lab.configure_aws(&format!("shared_credentials_file = {path:?}\nprofile = \"ci\""));
    assert_eq!(signer(&lab), "AKIAci");
}

#[test]
fn roles_are_assumed_in_order() {
    let roles = format!(
        "assume_role {{ role_arn = \"{ROLE}FIRST\" }}\nassume_role {{ role_arn = \"\" }}\n\
         assume_role {{ role_arn = \"{ROLE}SECOND\" }}"
    );
    let lab = Lab::aws(&with_provider(&roles), simple);
    let requests = lab.assert_clean();
    let signers = Vec::from_iter(requests.iter().map(|request| scope(request).access_key));
    assert_eq!(signers, [ACCESS_KEY, "ASIAFIRST", "ASIASECOND"]);

    lab.configure_aws(&format!(
        "assume_role {{\n role_arn = \"{ROLE}LINT\"\n external_id = 1234\n \
         session_name = \"ci\"\n policy = \"{{}}\"\n}}"
    ));
    let requests = lab.assert_clean();
    let sent = ["ExternalId", "RoleSessionName", "Policy"].map(|key| requests[0].parameter(key));
    assert_eq!(sent, ["1234", "ci", "{}"]);
    assert_eq!(scope(&requests[1]).access_key, "ASIALINT");
}

#[test]
fn a_profile_that_assumes_a_role() {
    let lab = Lab::aws(&with_provider("profile = \"prod\""), simple);
    lab.file("home/.aws/credentials", &profile("dev"));
    let config = format!("[profile prod]\nrole_arn = {ROLE}PROD\nsource_profile = dev");
    lab.file("home/.aws/config", &config);
    assert_eq!(signer(&lab), "ASIAPROD");
}

#[test]
fn web_identity_from_the_environment_or_the_provider() {
    let mut lab = Lab::new(INSTANCE, simple);
    let token = lab.file("token", SECRET);
    lab.set("AWS_REGION", "eu-west-1")
        .set("AWS_ROLE_ARN", &format!("{ROLE}CI"))
        .set("AWS_WEB_IDENTITY_TOKEN_FILE", &token);
    assert_eq!(signer(&lab), "ASIACI");
    let block = format!("assume_role_with_web_identity {{ role_arn = \"{ROLE}BLOCK\" }}");
    lab.repository.write("main.tf", with_provider(&block));
    assert_eq!(signer(&lab), "ASIABLOCK");
}

#[test]
fn a_containers_role() {
    let keys = serde_json::json!({
        "AccessKeyId": "ASIATASK", "SecretAccessKey": SECRET, "Token": SECRET,
        "Expiration": "2999-01-01T00:00:00Z",
    });
    let agent = Server::start(move |_: &Request| Reply("200", keys.to_string()));
    let mut lab = Lab::new(INSTANCE, simple);
    lab.set("AWS_REGION", "eu-west-1").set("AWS_CONTAINER_CREDENTIALS_FULL_URI", &agent.url);
    assert_eq!(signer(&lab), "ASIATASK");
}

#[test]
fn an_sso_session_until_it_expires() {
    let lab = Lab::aws(&with_provider("profile = \"sso\""), |request: &Request| {
        if request.path != "/federation/credentials" {
            return simple(request);
        }
        let credentials = serde_json::json!({"roleCredentials": {
            "accessKeyId": "ASIASSO", "secretAccessKey": SECRET, "sessionToken": SECRET,
            "expiration": 32472144000000u64,
        }});
        Reply("200", credentials.to_string())
    });
    let config = "[profile sso]\nsso_session = work\nsso_account_id = 111111111111\n\
                  sso_role_name = Reader\n[sso-session work]\nsso_region = eu-west-1\n\
                  sso_start_url = https://sso.invalid/start";
    lab.file("home/.aws/config", config);
    let log_in_until = |year| {
        // The file is named by the SHA-1 of "work".
        let cache = "home/.aws/sso/cache/e274eeff768c6396088ec6eb091f4bf4d47ab1e0.json";
        let token = format!(r#"{{"accessToken":"{SECRET}","expiresAt":"{year}-01-01T00:00:00Z"}}"#);
        lab.file(cache, &token);
    };
    log_in_until(2999);
    assert_eq!(signer(&lab), "ASIASSO");
    log_in_until(2020);
    lab.assert_refused("aws sso login");
}

#[cfg(unix)]
#[test]
fn the_users_own_credential_process_whose_output_is_never_shown() {
    let mut lab = Lab::aws(&with_provider("profile = \"vault\""), simple);
    lab.set("PATH", "/bin:/usr/bin");
    let keys = format!(r#"{{"Version":1,"AccessKeyId":"AKIAvault","SecretAccessKey":"{SECRET}"}}"#);
    let config = |command| format!("[profile vault]\ncredential_process = {command}");
    lab.file("home/.aws/config", &config(format!("echo '{keys}'")));
    assert_eq!(signer(&lab), "AKIAvault");
    lab.file("home/.aws/config", &config(format!("echo {SECRET} >&2 && false")));
    lab.assert_refused("source of credentials failed");
}
