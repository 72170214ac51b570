//! `--environments`, and Terragrunt units as environments.

use crate::marked::{check, workspace};

const ENVIRONMENTS: &str = "--environments=envs/*.tfvars";
const EXPRESSIONS: &str = "--only=terraform_invalid_expression";
const VALIDATION: &str = "--only=terraform_variable_validation";

#[test]
fn a_finding_names_the_environments_that_have_it_and_points_to_their_values() {
    let run = check(
        &["--strict", ENVIRONMENTS, EXPRESSIONS],
        r#"
# file: main.tf
variable "zones" {}
variable "domain" { default = null }
locals {
  second = var.zones[1]
#          ^^^^^^^^^^^^ this holds in envs/dev.tfvars, envs/qa.tfvars
  host   = "www.${var.domain}"
#                 ^^^^^^^^^^ must not be null; it rests on the default of `domain`
}
# file: terraform.tfvars
zones = "overridden"
# file: envs/dev.tfvars
zones = []
# file: envs/qa.tfvars
zones = ["a"]
# file: envs/prd.tfvars
zones = ["a", "b"]
"#,
    );
    assert_eq!(run.json()["issues"][0]["callers"][1]["filename"], "envs/qa.tfvars");
    assert!(!run.stdout.contains("prd"), "{}", run.stdout);
}

#[test]
fn a_default_counts_only_in_an_environment() {
    let repository = workspace(
        "variable \"a\" {}\nvariable \"zones\" { default = [] }\nlocals { first = var.zones[0] }\n\
         # file: terraform.tfvars\na = 1\n",
    );
    let count = |flags: &[&str]| {
        repository.lint(&[flags, &["--strict", EXPRESSIONS]].concat()).findings().len()
    };
    assert_eq!((count(&[]), count(&["--var=a=2"]), count(&["--var=zones=a"])), (0, 1, 1));
}

#[test]
fn rulesets_run_in_each_environment_without_strict() {
    check(
        &[ENVIRONMENTS, "--enable-plugin=aws", "--only=aws_instance_invalid_type"],
        r#"
# file: main.tf
variable "size" { default = "placeholder" }
resource "aws_instance" "web" { instance_type = var.size }
#                                               ^^^^^^^^ this holds in envs/my prd.tfvars
# file: envs/dev.tfvars
size = "t3.micro"
# file: envs/my prd.tfvars
size = "t3.mirco"
"#,
    );
}

#[test]
fn strict_keeps_a_plain_finding_and_checks_a_block_that_a_default_switches_off() {
    let repository = workspace(
        r#"
variable "size" { default = "t3.mirco" }
variable "spare" { default = false }
resource "aws_instance" "web" { instance_type = var.size }
resource "aws_instance" "spare" {
  count         = var.spare ? 1 : 0
  instance_type = "t3.lagre"
}
"#,
    );
    let flags = ["--enable-plugin=aws", "--only=aws_instance_invalid_type", "--strict"];
    let (plain, strict) = (repository.lint(&flags[..2]), repository.lint(&flags));
    assert_eq!((plain.findings().len(), strict.findings().len()), (1, 2));
    assert_eq!(plain.json()["issues"][0], strict.json()["issues"][0]);
}

#[test]
fn a_glob_must_match_somewhere() {
    let repository = workspace(
        "# file: app/main.tf\nvariable \"a\" {}\n# file: app/envs/dev.tfvars\na = 1\n# file: dns/main.tf\n",
    );
    repository.lint(&["dns", ENVIRONMENTS, EXPRESSIONS]).assert_error("", "`envs/*.tfvars`");
    assert_eq!(repository.lint(&[".", ENVIRONMENTS, EXPRESSIONS]).status, 0);

    repository.write("rlint.toml", "environments = [\"envs/*.tfvars\"]\n");
    assert_eq!(repository.lint(&["dns", EXPRESSIONS]).status, 0);
    repository.write("rlint.toml", "environments = [\"stages/*.tfvars\"]\n");
    repository.lint(&["dns", EXPRESSIONS]).assert_error("", "`stages/*.tfvars`");
    repository.write("rlint.toml", "environments = [\"envs/[\"]\n");
    repository.lint(&["dns", EXPRESSIONS]).assert_error("rlint.toml:1", "unclosed character class");
}

#[test]
fn a_glob_that_is_too_large_to_compile_is_an_error() {
    let repository = workspace("# file: main.tf\n");
    for key in ["environments", "rules"] {
        repository.write("rlint.toml", format!("{key} = [\"{}\"]", "?".repeat(400_000)));
        repository.lint(&[]).assert_error("rlint.toml:1", "NFA");
    }
}

#[test]
fn the_glob_of_a_checkout_finds_nothing_outside_it() {
    let outside = crate::isolated::folder();
    std::fs::write(outside.path().join("private.tfvars"), "a = 1\n").unwrap();
    let repository = workspace("variable \"a\" { type = list(string) }\n");
    let glob = files::path_text(&outside.path().join("*.tfvars")).into_owned();
    repository.write("rlint.toml", format!("environments = [{glob:?}]\n"));
    let run = repository.lint(&[VALIDATION]);
    run.assert_error("", "No module has a file");
    assert!(!run.stdout.contains("private"));

    repository.write("rlint.toml", "");
    assert_eq!(repository.lint(&[VALIDATION, "--environments", &glob]).findings().len(), 1);
}

#[test]
fn a_shared_file_needs_one_of_its_modules_to_declare_a_name() {
    let files = r#"
# file: app/main.tf
variable "size" {}
# file: dns/main.tf
variable "zone" {}
# file: envs/dev.tfvars
size = 1
zone = "a"
zome = "b"
#^^^ no module that loads this file declares a variable `zome`; did you mean `zone`?
"#;
    for target in [".", "app"] {
        check(
            &[target, "--environments=../envs/*.tfvars", "--only=terraform_tfvars_undeclared"],
            files,
        );
    }
}

#[test]
fn units_pass_their_inputs_as_text() {
    check(
        &[".", "--strict", EXPRESSIONS, VALIDATION],
        r#"
# file: app/main.tf
variable "port" { type = number }
variable "zones" { type = list(string) }
variable "untyped" { default = "" }
variable "domain" { default = null }
locals {
  second = var.zones[1]
#          ^^^^^^^^^^^^ this holds in live/dev
  text   = "a${var.untyped}"
  host   = "www.${var.domain}"
}
# file: live/root.hcl
terraform { source = "../../app" }
inputs = { zones = ["a", "b"], domain = "example.com" }
# file: live/dev/terragrunt.hcl
include { path = find_in_parent_folders("root.hcl") }
inputs = { zones = "[\"a\"]", untyped = ["a list"] }
# file: live/prd/terragrunt.hcl
include { path = find_in_parent_folders("root.hcl") }
inputs = merge({ port = 1 }, { port = "http" })
#                                     ^^^^^^ the value for `port` does not fit its type
# file: live/with_file/terragrunt.hcl
terraform { source = "../../app" }
inputs = { zones = [] }
# file: live/with_file/terraform.tfvars
zones = ["a", "b"]
# file: live/skipped/terragrunt.hcl
terraform { source = "../../app" }
skip = true
"#,
    );
}

#[test]
fn the_report_for_people_shows_where_a_value_is_given() {
    let repository =
        workspace("variable \"a\" {}\nlocals { b = var.a[0] }\n# file: envs/dev.tfvars\na = []\n");
    let shown = repository.run(&["--strict", ENVIRONMENTS, EXPRESSIONS]).stdout;
    assert!(
        shown.contains("given at envs/dev.tfvars:1:5") && !shown.contains("used at"),
        "{shown}"
    );
}
