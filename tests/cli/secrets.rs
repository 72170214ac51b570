//! Secrets are reported, and shown nowhere.

use crate::marked::{check, workspace};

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
  config  = { access_key = "k1" } # <-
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
b_password = "k6" # <-
"#,
    );
}

#[test]
fn no_format_shows_one_beside_another_finding_or_an_error() {
    let (repository, _) = workspace(
        r#"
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
    let (repository, _) = workspace(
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
