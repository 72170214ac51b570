//! Each source of AWS credentials.

use crate::aws_stand_in::{error, scope, simple};
use crate::lab::{ACCESS_KEY, INSTANCE, Lab, SECRET};
use crate::server::{Reply, Request, Server};

pub(crate) const ROLE: &str = "arn:aws:iam::111111111111:role/";

pub(crate) fn profile(name: &str) -> String {
    format!("[{name}]\naws_access_key_id = AKIA{name}\naws_secret_access_key = {SECRET}\n")
}

pub(crate) fn with_provider(settings: &str) -> String {
    format!("provider \"aws\" {{\n{settings}\n}}\n{INSTANCE}")
}

/// Requires a clean run, and gives the access key that asked for the subnets.
#[track_caller]
pub(crate) fn signer(lab: &Lab) -> String {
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
fn a_role_gets_the_tags_and_identity_that_it_demands() {
    let main = |team| {
        with_provider(&format!(
            "assume_role {{\n role_arn = \"{ROLE}A\"\n tags = {{ team = {team} }}\n \
             transitive_tag_keys = [\"team\"]\n source_identity = \"ci\"\n \
             policy_arns = [\"arn:policy\"]\n}}"
        )) + "variable \"unknown\" {}"
    };
    let lab = Lab::aws(&main("sensitive(\"web\")"), |request: &Request| {
        if request.parameter("Action") == "AssumeRole"
            && request.parameter("Tags.member.1.Key").is_empty()
        {
            return error("403", "AccessDenied");
        }
        simple(request)
    });
    let request = &lab.assert_clean()[0];
    let sent = [
        "Tags.member.1.Key",
        "Tags.member.1.Value",
        "TransitiveTagKeys.member.1",
        "SourceIdentity",
        "PolicyArns.member.1.arn",
    ];
    assert_eq!(sent.map(|key| request.parameter(key)), ["team", "web", "team", "ci", "arn:policy"]);

    lab.repository.write("main.tf", main("var.unknown"));
    let run = lab.lint();
    assert_eq!(run.status, 0);
    assert!(run.stderr.contains("`tags` is not known, and the role was refused"), "{}", run.stderr);
}

#[test]
fn a_profiles_endpoint_holds_for_signing_in() {
    let (mut lab, sts) = (Lab::aws(INSTANCE, simple), Server::start(simple));
    lab.configure_aws(&format!("assume_role {{ role_arn = \"{ROLE}A\" }}"));
    let url = lab.cloud.url.clone();
    lab.unset("AWS_ENDPOINT_URL").set("AWS_ENDPOINT_URL_EC2", &url);
    for settings in ["", "services = own\n[services own]\nsts =\n  "] {
        lab.file("home/.aws/config", &format!("[default]\n{settings}endpoint_url = {}", sts.url));
        assert_eq!((lab.assert_clean().len(), sts.take_requests().len()), (1, 1));
    }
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
    lab.repository.write(
        "main.tf",
        with_provider("assume_role_with_web_identity { web_identity_token = \"inline\" }"),
    );
    assert_eq!(lab.assert_clean()[0].parameter("WebIdentityToken"), "inline");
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

    lab.file("home/.aws/credentials", &profile("default"));
    lab.file("home/.aws/config", "[profile bare]\nregion = eu-west-1");
    assert_eq!(signer(lab.set("AWS_PROFILE", "bare")), "ASIATASK");
    lab.repository.write("main.tf", with_provider("profile = \"bare\""));
    assert_eq!(signer(lab.unset("AWS_PROFILE")), "ASIATASK");
}

#[test]
fn an_instances_role_and_region_or_a_stranger_at_that_address() {
    let keys = serde_json::json!({
        "Code": "Success", "AccessKeyId": "ASIAMACHINE", "SecretAccessKey": SECRET,
        "Token": SECRET, "Expiration": "2999-01-01T00:00:00Z",
    });
    let metadata = Server::start(move |request: &Request| match request.path.rsplit('/').next() {
        Some("token") => Reply("200 \r\nx-aws-ec2-metadata-token-ttl-seconds: 600", SECRET.into()),
        Some("region") => Reply("200", "sa-east-1".into()),
        Some("machine") => Reply("200", keys.to_string()),
        _ => Reply("200", "machine".into()),
    });
    let mut lab = Lab::new(INSTANCE, simple);
    lab.set("AWS_EC2_METADATA_SERVICE_ENDPOINT", &metadata.url).unset("AWS_EC2_METADATA_DISABLED");
    let requests = lab.assert_clean();
    let signed = scope(&requests[0]);
    assert_eq!((signed.access_key, signed.region), ("ASIAMACHINE", "sa-east-1"));

    let stranger = Server::start(|_: &Request| Reply("400", String::new()));
    lab.set("AWS_EC2_METADATA_SERVICE_ENDPOINT", &stranger.url).set("AWS_REGION", "eu-west-1");
    lab.assert_refused("no credentials were found");
}

#[test]
fn an_sso_session_until_it_expires() {
    let lab = Lab::aws(&with_provider("profile = \"sso\""), |request: &Request| {
        if request.path != "/federation/credentials" {
            return simple(request);
        }
        let credentials = serde_json::json!({"roleCredentials": {
            "accessKeyId": "ASIASSO", "secretAccessKey": SECRET, "sessionToken": SECRET,
            "expiration": 32_472_144_000_000_u64,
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
    let repeated =
        "sso_region = eu-west-1\nsso_start_url = https://sso.invalid/start\nsso_role_name";
    lab.file("home/.aws/config", &config.replace("sso_role_name", repeated));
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
    lab.assert_refused("`credential_process` failed");
}
