//! When a cloud is asked at all.

use crate::aws_stand_in::simple;
use crate::google::{self, TOPIC};
use crate::lab::{INSTANCE, Lab};

const MISSING: &str = "resource \"aws_instance\" \"a\" { subnet_id = \"absent\" }";

#[test]
fn each_folder_needs_only_its_own_clouds_credentials() {
    let mut aws = Lab::aws(INSTANCE, simple);
    assert_eq!(aws.set("GOOGLE_PROJECT", "shop").assert_clean().len(), 1);
    assert_eq!(google::lab(TOPIC, google::service_usage).assert_clean().len(), 2);
}

#[test]
fn a_module_with_nothing_to_ask_starts_no_client() {
    let main = r#"
provider "aws" { region = "not a region" }
provider "google" { project = "shop" }
resource "aws_s3_bucket" "a" {}
resource "aws_instance" "a" { subnet_id = aws_subnet.a.id }
resource "aws_instance" "b" {
  count = 0
  ami   = "ami-1"
}
resource "google_project_service" "a" { service = "pubsub.googleapis.com" }
resource "google_pubsub_topic" "a" {}
"#;
    let mut lab = Lab::new(main, simple);
    // Starting a client would fail on this.
    lab.set("RLINT_DEEP_CHECK_TIMEOUT", "never");
    assert_eq!(lab.assert_clean().len(), 0);
    lab.repository.write("main.tf", INSTANCE);
    lab.assert_refused("RLINT_DEEP_CHECK_TIMEOUT");
}

#[test]
fn the_flag_the_variable_and_the_config_each_turn_it_off() {
    let mut lab = Lab::aws(MISSING, simple);
    assert_eq!(lab.lint_with(&["--no-deep-check"]).status, 0);
    assert_eq!(lab.set("RLINT_DEEP_CHECK", "0").assert_clean().len(), 0);
    assert_eq!(lab.set("RLINT_DEEP_CHECK", "1").lint().status, 2);
    lab.cloud.take_requests();
    lab.repository.write(".tflint.hcl", "plugin \"aws\" { enabled = true }");
    assert_eq!(lab.lint_with(&["--only=aws_instance_invalid_subnet"]).status, 0);
    assert_eq!(lab.cloud.take_requests().len(), 0);
}

#[test]
fn the_rule_list_shows_whether_deep_rules_run() {
    let lab = Lab::new("", simple);
    let is_on = |args: &[&str]| {
        let rules = lab.lint_with(args).json();
        let mut rules = rules.as_array().unwrap().iter();
        rules.find(|rule| rule["name"] == "google_disabled_api").unwrap()["enabled"] == true
    };
    assert!(is_on(&["--list-rules"]));
    assert!(!is_on(&["--list-rules", "--no-deep-check"]));
}

#[test]
fn a_third_party_plugin_asks_only_with_leave_from_the_command_line() {
    let lab = google::lab("resource \"google_redis_instance\" \"a\" {}", google::service_usage);
    let guest = include_bytes!("../../src/plugin/official/google.wasm");
    lab.repository.write(".tflint.d/plugins/rlint-ruleset-mine.wasm", guest);
    let config = "plugin \"terraform\" { enabled = false }\n\
                  plugin \"mine\" {\n enabled = true\n deep_check = true\n}";
    lab.repository.write(".tflint.hcl", config);

    let run = lab.lint_with(&["--allow-cloud=other"]);
    assert_eq!((run.status, lab.cloud.take_requests().len()), (0, 0));
    assert!(run.stderr.contains("--allow-cloud=mine"), "{}", run.stderr);
    assert_eq!(lab.lint_with(&["--allow-cloud=mine"]).places(), ["main.tf:1"]);
}
