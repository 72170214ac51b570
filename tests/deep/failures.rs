//! A question without an answer is one error, and never a finding or a pass.

use std::net::TcpListener;

use crate::aws_stand_in::{answer, error, simple};
use crate::credentials::with_provider;
use crate::lab::{INSTANCE, Lab, SECRET};
use crate::server::{Reply, Request};

const THREE_OPERATIONS: &str = r#"resource "aws_instance" "a" {
  ami                  = "ami-1"
  subnet_id            = "subnet-1"
  iam_instance_profile = "web"
}"#;

const NAMED: &str = "AWS (ec2:DescribeImages, ec2:DescribeSubnets, iam:ListInstanceProfiles)";

#[test]
fn missing_credentials_are_one_error_beside_the_static_findings() {
    let mut lab = Lab::new(THREE_OPERATIONS, simple);
    let other =
        "resource \"aws_instance\" \"a\" {\n instance_type = \"t3.mirco\"\n ami = \"ami-2\"\n}";
    lab.repository.write("other/main.tf", other);
    let run = lab.set("AWS_REGION", "eu-west-1").lint_with(&["."]);
    for text in [NAMED, "and 1 more", "no credentials were found", "AWS_PROFILE"] {
        run.assert_error("", text);
    }
    assert_eq!(run.findings_despite_errors(), ["other/main.tf:2 aws_instance_invalid_type"]);
    assert_eq!(lab.cloud.take_requests().len(), 0);
}

#[test]
fn no_region_is_an_error() {
    Lab::aws(INSTANCE, simple).unset("AWS_REGION").assert_refused("set AWS_REGION");
}

#[test]
fn expired_credentials_are_one_error_whatever_each_service_calls_it() {
    let lab = Lab::aws(THREE_OPERATIONS, |request: &Request| match request.parameter("Action") {
        "ListInstanceProfiles" => error("403", "ExpiredToken"),
        _ => error("400", "RequestExpired"),
    });
    let requests = lab.assert_fails(&[NAMED, "have expired", "ExpiredToken", "Renew them"]);
    assert_eq!(requests.len(), 3);
}

#[test]
fn a_denied_call_costs_only_its_own_rules() {
    let lab = Lab::aws(THREE_OPERATIONS, |request: &Request| match request.parameter("Action") {
        "DescribeImages" => error("403", "UnauthorizedOperation"),
        _ => simple(request),
    });
    let run = lab.lint();
    for text in ["AWS (ec2:DescribeImages)", "denied", "IAM policy"] {
        run.assert_error("", text);
    }
    let findings =
        ["main.tf:3 aws_instance_invalid_subnet", "main.tf:4 aws_instance_invalid_iam_profile"];
    assert_eq!(run.findings_despite_errors(), findings);
}

#[test]
fn a_role_that_cannot_be_assumed() {
    let main = with_provider("assume_role { role_arn = \"arn:aws:iam::111111111111:role/A\" }");
    let lab = Lab::aws(&main, |_: &Request| error("403", "AccessDenied"));
    let requests = lab.assert_fails(&["main.tf:1", "sts:AssumeRole", "AccessDenied"]);
    assert_eq!(requests.len(), 1);
}

#[test]
fn an_api_that_hangs_up_is_one_error() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://user:{SECRET}@{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let mut lab = Lab::aws(THREE_OPERATIONS, simple);
    lab.set("AWS_ENDPOINT_URL", &url);
    lab.assert_fails(&[NAMED, "could not be reached", "Check the network"]);
}

#[test]
fn an_api_that_never_answers_times_out() {
    let mut lab = Lab::aws(INSTANCE, |_: &Request| {
        loop {
            std::thread::park();
        }
    });
    lab.set("RLINT_DEEP_CHECK_TIMEOUT", "0.1").assert_fails(&["timed out"]);
}

#[test]
fn a_failure_on_a_later_page_spoils_the_whole_answer() {
    let lab = Lab::aws(INSTANCE, |request: &Request| match request.parameter("NextToken") {
        "" => answer(request, &["first", "present"]),
        _ => error("400", "InvalidPaginationToken"),
    });
    lab.assert_fails(&["InvalidPaginationToken"]);
}

#[test]
fn a_strange_answer_is_no_empty_account() {
    let bodies = [
        "",
        "<html>Sign in to the network</html>",
        "<DescribeSubnetsResponse><subnetSet><item>",
        "<DescribeSubnetsResponse><nextToken>again</nextToken></DescribeSubnetsResponse>",
    ];
    for body in bodies {
        let lab = Lab::aws(INSTANCE, move |_: &Request| Reply("200", body.into()));
        lab.assert_fails(&["not one that the API gives"]);
    }
}

#[test]
fn an_error_code_is_shown_only_if_it_is_a_word() {
    Lab::aws(INSTANCE, |_: &Request| error("400", SECRET)).assert_fails(&["(HTTP 400)"]);
}

#[test]
fn a_file_that_did_not_parse_may_create_or_enable_what_is_named() {
    let main = r#"
provider "aws" {}
provider "google" {}
resource "aws_instance" "a" { key_name = "deploy" }
resource "aws_instance" "b" { subnet_id = "absent" }
resource "google_pubsub_topic" "c" { project = "shop" }
"#;
    let lab = Lab::aws(main, simple);
    lab.repository.write("keys.tf", "resource {{");
    let run = lab.lint();
    assert_eq!(run.findings_despite_errors(), ["main.tf:5 aws_instance_invalid_subnet"]);
    run.assert_error("keys.tf:1", "Expected");
}
