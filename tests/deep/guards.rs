//! The linted files choose no host and run no program. Each value is refused before any request.

use crate::aws_stand_in::simple;
use crate::credentials::{profile, signer, with_provider};
use crate::lab::{INSTANCE, Lab};
use crate::server::Server;

#[test]
fn a_region_must_be_one_wherever_it_comes_from() {
    let region = "region = \"localhost/#\"";
    let refusal = "\"localhost/#\" is not an AWS region";
    Lab::aws(&with_provider(region), simple).assert_refused(refusal);

    let main = format!("resource \"aws_instance\" \"a\" {{\n{region}\nami = \"ami-1\"\n}}");
    Lab::aws(&main, simple).assert_refused(refusal);

    let mut lab = Lab::aws(INSTANCE, simple);
    lab.configure_aws(region);
    lab.assert_refused(refusal);

    lab.configure_aws("assume_role { role_arn = \"arn:aws:iam::111111111111:role/A\" }");
    lab.file("home/.aws/config", "[default]\nregion = localhost/#");
    lab.unset("AWS_REGION").assert_refused("the profile's `region` is not an AWS region");
}

#[test]
fn a_role_must_be_one() {
    let main = with_provider("assume_role { role_arn = sensitive(\"hunter2\") }");
    Lab::aws(&main, simple).assert_refused("is not an IAM role's ARN");
}

#[test]
fn the_providers_endpoints_and_proxies_are_ignored() {
    let other = Server::start(simple);
    let url = &other.url;
    let settings = format!(
        "endpoints {{\n ec2 = {url:?}\n sts = {url:?}\n}}\nhttp_proxy = {url:?}\n\
         assume_role {{ role_arn = \"arn:aws:iam::111111111111:role/A\" }}"
    );
    assert_eq!(Lab::aws(&with_provider(&settings), simple).assert_clean().len(), 2);
    assert_eq!(other.take_requests().len(), 0);
}

/// A module with a committed profile whose program would leave a file called `ran`.
fn with_committed_program(settings: &str) -> Lab {
    let mut lab = Lab::new(&with_provider(settings), simple);
    lab.set("AWS_REGION", "eu-west-1").set("PATH", "/bin:/usr/bin");
    for name in ["keys", ".aws/config"] {
        lab.repository.write(name, "[default]\nCredential_Process = touch ran");
    }
    lab
}

#[track_caller]
fn assert_not_run(lab: &Lab, refusal: &str) {
    lab.assert_refused(refusal);
    assert!(!lab.repository.path("ran").exists());
}

#[test]
fn a_named_file_inside_the_repository_is_refused() {
    let inside = "is inside the repository";
    for setting in [
        "shared_credentials_files = [\"keys\"]",
        "shared_credentials_file = \"${path.cwd}/.aws/../keys\"",
        "shared_config_files = [\"${path.module}/.aws/config\"]",
    ] {
        assert_not_run(&with_committed_program(setting), inside);
    }
    let lab = with_committed_program("");
    lab.configure_aws("shared_credentials_file = \"keys\"");
    assert_not_run(&lab, inside);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_where_a_file_is() {
    let lab = with_committed_program("shared_config_files = [\"~/link\"]");
    let link = lab.file("home/link", "");
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(lab.repository.path("keys"), link).unwrap();
    assert_not_run(&lab, "is inside the repository");
}

#[test]
fn a_home_inside_the_repository_gives_keys_but_runs_nothing() {
    let mut lab = with_committed_program("");
    let home = lab.repository.path("");
    assert_not_run(lab.set_home(&home), "has `credential_process`");
    lab.repository.write(".aws/config", profile("default"));
    assert_eq!(signer(&lab), "AKIAdefault");
}

#[test]
fn a_named_file_elsewhere_runs_nothing_and_leads_nowhere() {
    let lab = with_committed_program("shared_config_files = [\"~/elsewhere\"]");
    for setting in
        ["credential_process", "ec2_metadata_service_endpoint", "endpoint_url", "sso_region"]
    {
        lab.file("home/elsewhere", &format!("[default]\n{setting} = touch ran"));
        assert_not_run(&lab, setting);
    }
}

#[test]
fn a_named_file_must_be_a_regular_one() {
    with_committed_program("shared_config_files = [\"~/\"]").assert_refused("a regular file");
}
