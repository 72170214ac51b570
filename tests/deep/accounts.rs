//! Where a resource is looked up, and how often.

use crate::aws_stand_in::{answer, error, scope, simple};
use crate::credentials::{ROLE, with_provider};
use crate::lab::{INSTANCE, Lab};
use crate::server::{Reply, Request};

const TWO_REGIONS: &str = r#"
provider "aws" {
  alias  = "tokyo"
  region = "ap-northeast-1"
}
provider "aws" {
  alias  = "ohio"
  region = "us-east-2"
}
"#;

/// Each region has one object of every kind, named after it.
fn by_region(request: &Request) -> Reply {
    answer(request, &[&format!("ami-{}", scope(request).region)])
}

fn instance(name: &str, setting: &str, region: &str) -> String {
    format!("resource \"aws_instance\" \"{name}\" {{\n {setting}\n ami = \"ami-{region}\"\n}}\n")
}

#[test]
fn each_alias_is_asked_in_its_own_region() {
    let main = |tokyo, ohio| {
        instance("a", "provider = aws.tokyo", tokyo)
            + &instance("b", "provider = aws.ohio", ohio)
            + TWO_REGIONS
    };
    let lab = Lab::aws(&main("ap-northeast-1", "us-east-2"), by_region);
    assert_eq!(lab.assert_clean().len(), 2);
    lab.repository.write("main.tf", main("us-east-2", "ap-northeast-1"));
    assert_eq!(lab.lint().places(), ["main.tf:3", "main.tf:7"]);
}

#[test]
fn a_called_module_uses_the_provider_that_it_is_passed() {
    let call = |name| {
        format!(
            "module \"{name}\" {{\n source = \"./child\"\n ami = \"ami-us-east-2\"\n \
             providers = {{ aws = aws.{name} }}\n}}\n"
        )
    };
    let lab = Lab::aws(&(call("tokyo") + &call("ohio") + TWO_REGIONS), by_region);
    let child = "variable \"ami\" {}\nresource \"aws_instance\" \"a\" { ami = var.ami }";
    lab.repository.write("child/main.tf", child);
    assert_eq!(lab.lint().places(), ["main.tf:3"]);
}

#[test]
fn the_resource_wins_over_the_plugin_and_that_over_the_provider() {
    let main = instance("a", "region = \"us-west-2\"", "us-west-2")
        + &instance("b", "", "sa-east-1")
        + "provider \"aws\" { region = var.unknown }\nvariable \"unknown\" {}";
    let lab = Lab::aws(&main, by_region);
    lab.configure_aws("region = \"sa-east-1\"");
    assert_eq!(lab.assert_clean().len(), 2);
}

#[test]
fn an_account_that_is_not_known_is_skipped_with_a_note() {
    let settings = [
        ("region = var.unknown", "`region`"),
        ("region = sensitive(\"hunter2\")", "`region`"),
        ("profile = var.unknown", "`profile`"),
        ("allowed_account_ids = [var.unknown]", "`allowed_account_ids`"),
        ("access_key = var.unknown", "`access_key`"),
        ("assume_role { role_arn = var.unknown }", "`role_arn`"),
        ("dynamic \"assume_role\" {\n for_each = var.unknown\n content {}\n}", "`assume_role`"),
    ];
    for (setting, what) in settings {
        let main = format!("provider \"aws\" {{\n{setting}\n}}\nvariable \"unknown\" {{}}\n");
        let lab = Lab::aws(&(main + INSTANCE), simple);
        let run = lab.lint();
        assert_eq!((run.status, lab.cloud.take_requests().len()), (0, 0));
        let note = format!("the provider at main.tf:1: {what} is not known");
        assert!(run.stderr.contains(&note), "{}", run.stderr);
    }
}

#[test]
fn an_account_that_the_provider_refuses_is_one_error_and_no_finding() {
    let role = format!("assume_role {{ role_arn = \"{ROLE}A\" }}");
    let refused = [
        ("allowed_account_ids = [\"111111111111\"]".into(), "999999999999, which `allowed_"),
        ("forbidden_account_ids = [999999999999]".into(), "999999999999, which `forbidden_"),
        (format!("allowed_account_ids = [999999999999]\n{role}"), "111111111111, which `allowed_"),
    ];
    for (settings, text) in refused {
        let lab = Lab::aws(&with_provider(&settings).replace("present", "absent"), simple);
        let requests = lab.assert_fails(&[text]);
        assert_eq!(requests.last().unwrap().parameter("Action"), "GetCallerIdentity");
    }
    for settings in ["allowed_account_ids = [1, 999999999999]", "forbidden_account_ids = [1]"] {
        assert_eq!(Lab::aws(&with_provider(settings), simple).assert_clean().len(), 2);
    }
}

#[test]
fn a_hundred_modules_cost_as_many_requests_as_one() {
    let lab = Lab::aws(INSTANCE, simple);
    assert_eq!(lab.assert_clean().len(), 1);
    for number in 0..100 {
        let main = format!("resource \"aws_instance\" \"a\" {{ subnet_id = \"subnet-{number}\" }}");
        let provider = ["", "\nprovider \"aws\" { region = \"eu-west-1\" }"][number % 2];
        lab.repository.write(&format!("m{number}/main.tf"), main + provider);
    }
    assert_eq!(lab.lint_with(&[".", "--max-workers=8"]).places().len(), 100);
    assert_eq!(lab.cloud.take_requests().len(), 1);
}

/// A subnet in the account of each role, given as its name and further settings.
fn with_roles(roles: &[(&str, &str)]) -> String {
    let blocks = roles.iter().enumerate().map(|(number, (role, setting))| {
        format!(
            "resource \"aws_instance\" \"p{number}\" {{\n provider = aws.p{number}\n \
             subnet_id = \"present\"\n}}\nprovider \"aws\" {{\n alias = \"p{number}\"\n \
             assume_role {{\n role_arn = \"arn:aws:iam::111111111111:role/{role}\"\n \
             {setting}\n}}\n}}\n"
        )
    });
    blocks.collect()
}

#[test]
fn sessions_of_one_role_share_an_answer() {
    let main = with_roles(&[("A", "session_name = \"a\""), ("A", "session_name = \"b\"")]);
    let requests = Lab::aws(&main, simple).assert_clean();
    let mut services = Vec::from_iter(requests.iter().map(|r| scope(r).service));
    services.sort_unstable();
    assert_eq!(services, ["ec2", "sts", "sts"]);
}

#[test]
fn a_denied_role_is_reported_although_another_in_its_account_was_answered() {
    let lab =
        Lab::aws(&with_roles(&[("A", "")]), |request: &Request| match scope(request).access_key {
            "ASIAB" => error("403", "UnauthorizedOperation"),
            _ => simple(request),
        });
    lab.repository.write("z/main.tf", with_roles(&[("B", "")]));
    let run = lab.lint_with(&[".", "--max-workers=1"]);
    run.assert_error("", "z/main.tf:5: the call was denied");
}

#[test]
fn iam_is_asked_once_for_all_regions() {
    let main = ["tokyo", "ohio"].map(|name| {
        format!(
            "resource \"aws_instance\" \"{name}\" {{\n provider = aws.{name}\n \
             iam_instance_profile = \"present\"\n}}\n"
        )
    });
    let requests = Lab::aws(&(main.concat() + TWO_REGIONS), simple).assert_clean();
    assert_eq!(Vec::from_iter(requests.iter().map(|r| scope(r).region)), ["us-east-1"]);
}
