//! Secrets are reported, and shown nowhere.

use crate::marked::{check, workspace};
use crate::repository::Repository;

const RULE: &str = "--only=terraform_hardcoded_secret";

#[test]
fn units_are_covered_but_not_mocks_nor_what_git_ignores() {
    check(
        &[RULE, "."],
        r#"
# file: .gitignore
private/
*.auto.tfvars
# file: root.hcl
remote_state {
  backend = "azurerm"
  config  = { access_key = "k1" }
#                          ^^^^ `access_key` is written in plain text; take it from the environment or a secret store, and rotate it
}
locals { own = read_terragrunt_config("../private/own.hcl") }
# file: private/own.hcl
locals { password = "k2" }
# file: a/terragrunt.hcl
include "root" { path = "../root.hcl" }
dependency "b" { mock_outputs = { password = "k3" } }
# file: b/terragrunt.hcl
include "root" { path = "../root.hcl" }
# file: c/main.tf
# file: c/own.auto.tfvars
password = "k4"
# file: c/terraform.tfvars
# tflint-ignore: terraform_hardcoded_secret
a_password = "k5"
b_password = "k6"
#            ^^^^ `b_password` is written in plain text
"#,
    );
}

#[test]
fn no_format_shows_one_beside_another_finding_or_an_error() {
    let repository = workspace(
        r#"
# broken
# file: main.tf
locals { unused_password = "Heron-1" }
variable "db_password" {
  type    = number
  default = "Heron-2"
}
output "a" { value = { password = "Heron-3", b = "${local.c}" } }
# file: broken/main.tf
provider "github" {
  token = "Heron-4" oops
}
# file: broken/terragrunt.hcl
inputs = { password = "Heron-5" = }
"#,
    );
    let formats =
        ["default", "compact", "json", "junit", "checkstyle", "sarif", "github", "gitlab"];
    let flags = formats.map(|format| format!("--format={format}"));
    for flag in flags.iter().map(String::as_str).chain(["--diff"]) {
        let run = repository.run(&["--strict", flag, "."]);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("main.tf") && !printed.contains("Heron"), "{printed}");
    }
}

#[test]
fn the_message_of_another_rule_does_not_quote_one() {
    let repository = workspace(
        r#"
# file: .tflint.hcl
plugin "aws" { enabled = true }
# file: main.tf
locals { password = "Heron-6" }
resource "aws_instance" "a" { instance_type = local.password }
"#,
    );
    let run = repository.lint(&[RULE, "--only=aws_instance_invalid_type"]);
    assert_eq!(run.places(), ["main.tf:1", "main.tf:2"]);
    assert!(!run.stdout.contains("Heron"), "{}", run.stdout);
}

#[test]
fn reports_and_diffs_hide_the_same_whichever_rules_run() {
    let repository = Repository::new(&[(
        "main.tf",
        r#"provider "google" {
  credentials = "Heron-1" // a
  impersonate { private_key = "Heron-2" } // b
}
terraform {
  backend "gcs" { encryption_key = "Heron-3" } // c
}
variable "pin" {
  default   = ["Heron-4"] // d
  ephemeral = true
}
resource "a_b" "c" {
  api_key     = "Heron-5${var.pin[0]}" // e
  password_wo = "Heron-6" // f
  url         = "https://me:Heron-7@example.com" // g
  // password = "Heron-8"
  name = "shown" // h
}
"#,
    )]);
    for flag in ["--format=default", "--diff"] {
        let run = repository.run(&["--only=terraform_comment_syntax", flag]);
        assert!(run.stdout.contains("\"shown\""), "{}", run.stdout);
        let printed = run.stdout + &run.stderr;
        assert!(!printed.contains("Heron"), "{printed}");
    }
}

#[test]
fn a_message_quotes_none_although_no_rule_reports_it() {
    let repository = Repository::new(&[
        (
            "main.tf",
            "variable \"db_password\" {}\nlocals { api_key = \"Heron-1\" }\n\
             resource \"aws_instance\" \"a\" { instance_type = local.api_key }\n\
             resource \"aws_instance\" \"b\" { instance_type = var.db_password }\n",
        ),
        ("terraform.tfvars", "db_password = \"Heron-2\"\n"),
    ]);
    let run = repository.lint(&["--enable-plugin=aws", "--only=aws_instance_invalid_type"]);
    assert_eq!(run.places(), ["main.tf:3", "main.tf:4"]);
    assert!(!run.stdout.contains("Heron"), "{}", run.stdout);
}

#[test]
fn no_error_in_a_config_shows_a_line_of_its_variables() {
    for (name, config) in [
        (".tflint.hcl", "config {\n  variables = [\"a=Heron\" \"b=2\"]\n}\n"),
        (".tflint.hcl", "config {\n  variables = [\n    \"a=1\",\n    a=Heron,\n  ]\n}\n"),
        (".tflint.hcl", "config {\n  variables = [\"Heron\", []]\n}\n"),
        (".tflint.hcl", "config {\n  varibles = [\"a=Heron\"]\n}\n"),
        (".tflint.hcl", "variables = [\"a=Heron\"]\n"),
        (".tflint.hcl", "config {\n  variables = [\"a=${Heron}\"]\n}\n"),
        (".tflint.json", r#"{"config": {"variables": ["a=Heron"], "force": []}}"#),
    ] {
        let run = Repository::broken(&[("main.tf", "variable \"a\" {}"), (name, config)]).run(&[]);
        let printed = run.stdout + &run.stderr;
        assert!(
            run.status == 1 && printed.contains(name) && !printed.contains("Heron"),
            "{printed}"
        );
    }
}

#[test]
fn a_secret_is_masked_within_a_longer_text_and_without_its_quotes() {
    let root = r#"module "m" {
  source      = "./m"
  db_password = "Canary47"
}
locals { password = "Canary48" }
resource "aws_instance" "a" { instance_type = "a-${local.password}" }
provider "github" {
  token = Canary49
}
"#;
    let called = r#"variable "db_password" {
  validation {
    condition     = length(var.db_password) > 10
    error_message = "${var.db_password} is too short"
  }
}"#;
    let repository = Repository::new(&[("main.tf", root), ("m/main.tf", called)]);
    let shown = repository.run(&["--strict", "--enable-plugin=aws"]).stdout;
    for place in ["is too short", "a-(sensitive)", "main.tf:8"] {
        assert!(shown.contains(place), "{shown}");
    }
    assert!(!shown.contains("Canary4"), "{shown}");
}

#[test]
fn an_override_can_make_a_default_secret() {
    let repository = Repository::new(&[
        ("main.tf", "variable \"a\" {\n  default = \"Canary47\" // kept\n}\n"),
        ("override.tf", "variable \"a\" { sensitive = true }"),
    ]);
    let run = repository.run(&["--only=terraform_comment_syntax", "--diff"]);
    let shown = run.stdout + &run.stderr;
    assert!(shown.contains("# kept") && !shown.contains("Canary47"), "{shown}");
}
