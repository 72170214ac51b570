//! Each way in which a checkout can name a file for `deep_check`, with a file outside the
//! repository. [`Lab::lint`] fails if any output holds [`SECRET`].

use std::fs;

use crate::aws_stand_in::simple;
use crate::credentials::{ROLE, profile, signer, with_provider};
use crate::google::{self, TOPIC};
use crate::lab::{INSTANCE, Lab, SECRET};
use crate::server::Server;

/// A lab for each way to name a shared file, which holds `text` and is named by way of a variable
/// whose value no message may show.
fn naming_a_shared_file(text: &str) -> [(Lab, String); 4] {
    let ways = [
        (with_provider("shared_credentials_files = [\"$CREDS/c\"]"), ""),
        (with_provider("shared_credentials_file = \"$${CREDS}/c\""), ""),
        (with_provider("shared_config_files = [\"$UNSET$CREDS/c\"]"), ""),
        (INSTANCE.into(), "shared_credentials_file = \"$CREDS/c\""),
    ];
    ways.map(|(main, options)| {
        let mut lab = Lab::new(&main, simple);
        lab.configure_aws(options);
        let path = lab.file(&format!("{SECRET}/c"), text);
        lab.set("CREDS", path.strip_suffix("c").unwrap());
        (lab, path)
    })
}

#[test]
fn a_shared_file_gives_keys_and_is_not_written() {
    let text = profile("default") + "region = eu-west-1";
    for (lab, path) in naming_a_shared_file(&text) {
        assert_eq!(signer(&lab), "AKIAdefault");
        assert_eq!(lab.lint_with(&["--fix"]).status, 0);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn no_message_shows_a_shared_files_text_or_expanded_path() {
    let cases = [
        (format!("{SECRET}\n[{SECRET}\n"), "no region is set"),
        (format!("[default]\nregion = {SECRET}"), "is not an AWS region"),
        (format!("[default]\ncredential_process = {SECRET}"), "/c has `credential_process`"),
    ];
    for (text, cause) in cases {
        for (lab, _) in naming_a_shared_file(&text) {
            lab.assert_refused(cause);
        }
    }
}

#[test]
fn a_shared_file_must_be_small_and_regular() {
    for (lab, path) in naming_a_shared_file("") {
        fs::File::create(&path).unwrap().set_len(5 << 20).unwrap();
        lab.assert_refused("a regular file of at most 4 MiB");
        fs::remove_file(&path).unwrap();
        fs::create_dir(&path).unwrap();
        lab.assert_refused("a regular file of at most 4 MiB");
    }
}

#[test]
fn a_token_file_goes_to_sts_only_if_it_holds_one_token() {
    let in_block = format!(
        "assume_role_with_web_identity {{\n role_arn = \"{ROLE}A\"\n \
         web_identity_token_file = \"~/token\"\n}}"
    );
    for settings in [&in_block, "shared_config_files = [\"~/config\"]"] {
        let mut lab = Lab::new(&with_provider(settings), simple);
        let path = lab.set("AWS_REGION", "eu-west-1").file("home/token", &format!("{SECRET}\n"));
        let config = format!("[default]\nrole_arn = {ROLE}A\nweb_identity_token_file = {path}");
        lab.file("home/config", &config);
        assert_eq!(lab.assert_clean()[0].parameter("WebIdentityToken"), SECRET);
        lab.file("home/token", &profile("default"));
        lab.assert_refused("holds no token");
    }
}

#[test]
fn the_aws_providers_ca_bundle_is_not_read() {
    let (mut lab, secure) = (Lab::aws(INSTANCE, simple), Server::start_tls(simple));
    let bundle = lab.file("named.pem", &crate::server::LOOPBACK.cert.pem());
    lab.repository.write("main.tf", with_provider(&format!("custom_ca_bundle = {bundle:?}")));
    lab.file("home/.aws/config", &format!("[default]\nca_bundle = {bundle}"));
    lab.set("AWS_ENDPOINT_URL", &secure.url).unset("AWS_CA_BUNDLE").assert_fails(&["AWS"]);
    assert_eq!(secure.take_requests().len(), 0);
}

#[test]
fn the_google_providers_files_are_not_read() {
    let mut lab = google::lab(TOPIC, google::service_usage);
    let login = serde_json::json!({
        "type": "authorized_user", "client_id": "id", "client_secret": SECRET,
        "refresh_token": SECRET, "token_uri": lab.cloud.url,
    });
    lab.unset("GOOGLE_OAUTH_ACCESS_TOKEN");
    for (argument, text) in [("credentials", login.to_string()), ("access_token", SECRET.into())] {
        let path = lab.file(argument, &text);
        let main = format!("provider \"google\" {{ {argument} = {path:?} }}\n{TOPIC}");
        lab.repository.write("main.tf", main);
        lab.assert_refused("no credentials were found");
    }
}

#[test]
fn no_message_shows_a_setting_from_a_file_outside() {
    for argument in ["region", "profile"] {
        let main = with_provider(&format!("{argument} = var.a")) + "variable \"a\" {}\n";
        let mut lab = Lab::new(&main, simple);
        lab.set("AWS_REGION", "eu-west-1").repository.write("inside", "a = \"shown!\"");
        let outside = lab.file("values", &format!("a = \"{SECRET}!\""));
        let config = lab.repository.read(".tflint.hcl");
        for (path, says) in [("inside", "shown!"), (&outside, "outside the repository")] {
            let config = format!("{config}config {{ varfile = [{path:?}] }}");
            lab.repository.write(".tflint.hcl", config);
            lab.assert_refused(says);
        }
    }
}
