use diagnostic::secrets::{self, Secret};

use crate::prelude::*;

rule! {
    /// Finds passwords and keys that are written in the code.
    ///
    /// It reports a literal string for an argument, local, object key or variable whose name ends
    /// in the word `password`, `passphrase`, `client_secret` or `shared_secret`. In provider and
    /// backend blocks, `token`, `secret_key`, `api_key` and azurerm's `access_key` count too. It
    /// reads the module, its tfvars and Terragrunt files, but none that Git ignores. No report
    /// shows the value.
    ///
    /// It passes over text that is empty, a bool or a number; that starts with `/`, `arn:`,
    /// `projects/`, `@`, `<`, `{{`, `${`, `$(`, `#{` or `__`; or that holds mock, dummy, fake, test,
    /// example, change or replace.
    ///
    /// ```hcl,bad
    /// provider "postgresql" { password = "Kettle-47-north" }
    /// ```
    ///
    /// ```hcl,good
    /// provider "postgresql" { password = var.admin_password }
    /// ```
    name: "terraform_hardcoded_secret",
    severity: Warning,
    preset: Strict,
    needs: { view: View::Completed, reads_units: true, skips_git_ignored: true },
}

/// How a pointer to a secret, or a gap for one, starts.
const POINTER_STARTS: &[&str] = &["/", "arn:", "projects/", "@", "<", "{{", "${", "$(", "#{", "__"];
const PLACEHOLDER_PARTS: &[&str] =
    &["mock", "dummy", "fake", "test", "example", "change", "replace"];

fn check(ctx: &mut Context) {
    let values = ctx.evaluator.configuration().var_files().iter();
    let of_unit = ctx.subject.unit.into_iter().flat_map(|unit| unit.scopes());
    let files = (ctx.files().chain(values.map(|file| &**file))).chain(of_unit.map(|it| it.file()));
    for Secret { name, value, is_certain } in files.flat_map(secrets::in_file) {
        if is_certain && value.as_str().is_some_and(|text| is_credential(text.trim())) {
            ctx.report(value.location(), format!("`{name}` is written in plain text"))
                .help(Some("take it from the environment or a secret store, and rotate it"));
        }
    }
}

fn is_credential(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    !(matches!(&*lower, "" | "true" | "false")
        || is_number
        || POINTER_STARTS.iter().any(|start| text.starts_with(start))
        || PLACEHOLDER_PARTS.iter().any(|part| lower.contains(part)))
}

#[test]
fn a_name_ends_in_a_whole_word_in_any_style() {
    check_rule(
        &RULE,
        r#"
locals {
  DB_PASSWORD = "k1"
#               ^^^^
  app = [{ appClientSecret = "k2" }]
#                            ^^^^
  vpn = { "shared-secret" = ("k3") }
#                            ^^^^
  nopassword    = "k4"
  password_hint = "k5"
  secret        = "k6"
}
variable "key_passphrase" { default = "k7" }
#                                     ^^^^
# file: terraform.tfvars
root_password = "k8"
#               ^^^^
# file: more.tf.json
{"resource": {"a_b": {"c": {"login": {"password": "k9"}}}}}
#                                                 ^^^^"#,
    );
}

#[test]
fn tokens_and_keys_count_only_where_they_connect() {
    check_rule(
        &RULE,
        r#"
provider "aws" {
  access_key = "k1"
  secret_key = "k2"
#              ^^^^
  login { api_key = "k3" }
#                   ^^^^
}
terraform {
  backend "azurerm" { access_key = "k4" }
#                                  ^^^^
}
resource "a_b" "c" {
  token = "k5"
  backend { token = "k6" }
}"#,
    );
}

#[test]
fn pointers_placeholders_and_computed_values_are_no_secrets() {
    check_rule(
        &RULE,
        r#"
locals {
  a = [{ password = " " }, { password = "False" }, { password = "12" }, { password = null }]
  b = [{ password = "/db/main" }, { password = "{{ vault }}" }, { password = "ReplaceMe" }]
  c = [{ password = "x${local.b}" }, { password = file("p") }]
}"#,
    );
}
