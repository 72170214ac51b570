use diagnostic::secrets::{self, Secret};

use crate::prelude::*;

rule! {
    /// Finds passwords and keys that are written in the code.
    ///
    /// It reports a literal string for an argument, local, object key or variable whose name ends
    /// in the word `password`, `passphrase`, `client_secret` or `shared_secret`. In provider and
    /// backend blocks, `token`, `secret_key`, `api_key` and azurerm's `access_key` count too. It
    /// checks the module, its `.tfvars` files and Terragrunt files, except those that Git ignores.
    /// No report shows the value.
    ///
    /// It skips:
    ///
    /// - text that is empty, a bool or a number;
    /// - a reference to a secret: `$NAME`, `$secret:key`, or text that starts with `/`, `arn:`,
    ///   `projects/`, `@`, `<`, `{{`, `${`, `$(`, `#{` or `__`;
    /// - a relative path, if the name has the word `key`, `path` or `name`;
    /// - a placeholder, which is text that contains `mock`, `dummy`, `fake`, `test`, `example`,
    ///   `change` or `replace`, or the whole word `your` or `here`.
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
const PLACEHOLDER_WORDS: &[&str] = &["your", "here"];
/// A name with one of these may say where a secret is kept.
const LOCATION_WORDS: &[&str] = &["key", "path", "name"];

fn check(ctx: &mut Context) {
    let values = ctx.evaluator.configuration().var_files().iter();
    let of_unit = ctx.subject.unit.into_iter().flat_map(terragrunt::Unit::scopes);
    let files = (ctx.files().chain(values.map(|file| &**file)))
        .chain(of_unit.map(terragrunt::FileScope::file));
    for Secret { name, value, is_certain } in files.flat_map(secrets::in_file) {
        if is_certain && value.as_str().is_some_and(|text| is_credential(name, text.trim())) {
            ctx.report(value.location(), format!("`{name}` is written in plain text"))
                .help(Some("take it from the environment or a secret store, and rotate it"));
        }
    }
}

fn is_credential(name: &str, text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    !(matches!(&*lower, "" | "true" | "false")
        || is_number
        || POINTER_STARTS.iter().any(|start| text.starts_with(start))
        || PLACEHOLDER_PARTS.iter().any(|part| lower.contains(part))
        || has_word(text, PLACEHOLDER_WORDS)
        || is_variable(text)
        || (has_word(name, LOCATION_WORDS) && is_relative_path(text)))
}

/// Words end at anything but a letter or digit, and before a capital that follows a small letter.
fn has_word(text: &str, wanted: &[&str]) -> bool {
    let same_word = |left: &u8, right: &u8| {
        let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        is_inner(left)
            && is_inner(right)
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    };
    let mut words = text.as_bytes().chunk_by(same_word);
    words.any(|word| wanted.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes())))
}

/// `$NAME`, which an application expands, or Argo CD's `$secret:key`.
fn is_variable(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('$') else {
        return false;
    };
    match rest.split_once(':') {
        Some((secret, key)) => is_segment(secret) && is_segment(key),
        None => hcl::is_identifier(rest) && !rest.contains('-'),
    }
}

/// A key in base 64 may have slashes too, but it has no other marks between its letters.
fn is_relative_path(text: &str) -> bool {
    const SHORTEST_KEY: usize = 20;
    let may_be_base64 = text.len() >= SHORTEST_KEY
        && !text.contains(['-', '_', '.'])
        && text.contains(char::is_uppercase)
        && text.contains(char::is_numeric);
    text.contains('/') && text.split('/').all(is_segment) && !may_be_base64
}

fn is_segment(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
}

#[test]
fn a_name_ends_in_a_whole_word_in_any_style() {
    check_rule(
        &RULE,
        r#"
locals {
  DB_PASSWORD = "k1"
#               ^^^^ `DB_PASSWORD` is written in plain text; take it from the environment or a secret store, and rotate it
  app = [{ appClientSecret = "k2" }]
#                            ^^^^ `appClientSecret` is written in plain text
  vpn = { "shared-secret" = ("k3") }
#                            ^^^^ `shared-secret` is written in plain text
  nopassword    = "k4"
  password_hint = "k5"
  secret        = "k6"
}
variable "key_passphrase" { default = "k7" }
#                                     ^^^^ `key_passphrase` is written in plain text
# file: terraform.tfvars
root_password = "k8"
#               ^^^^ `root_password` is written in plain text
# file: more.tf.json
{"resource": {"a_b": {"c": {"login": {"password": "k9"}}}}}
#                                                 ^^^^ `password` is written in plain text"#,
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
#              ^^^^ `secret_key` is written in plain text
  login { api_key = "k3" }
#                   ^^^^ `api_key` is written in plain text
}
terraform {
  backend "azurerm" { access_key = "k4" }
#                                  ^^^^ `access_key` is written in plain text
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

#[test]
fn only_whole_references_locations_and_words_are_skipped() {
    for (name, text, is_reported) in [
        ("password", "$LOGIN_2", false),
        ("password", "$vault-login:oidc.value", false),
        ("password", "$2a$10$k", true),
        ("password", "$k-9!", true),
        ("password", "k$LOGIN", true),
        ("key_of_password", "team/db", false),
        ("ssmPathPassword", "../team/db.txt", false),
        ("password", "team/db", true),
        ("monkey_password", "team/db", true),
        ("secret_key", "k7Qw9ZrT2x/Lm4Np8Vs1/Hd6Jc3Yb", true),
        ("password", "put it HERE", false),
        ("password", "enterYourOwn", false),
        ("password", "nowhere-yours", true),
    ] {
        assert_eq!(is_credential(name, text), is_reported, "{name} = {text}");
    }
}
