//! The strict rules where they need real files, flags or reports.

use crate::marked::{check, workspace};

#[test]
fn only_a_template_of_the_module_must_exist() {
    check(
        &["--only=terraform_invalid_function_call", "--only=terraform_invalid_expression"],
        r#"
# file: main.tf
locals {
  absent  = templatefile("${path.module}/gone.tftpl", {})
#           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `templatefile`: there is no file "./gone.tftpl"
  lacking = templatefile("${path.module}/boot.tftpl", {})
#           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `templatefile`: line 1: the template reads `name`, which is not among its variables
  inner   = templatefile("${path.module}/boot.tftpl", { name = "built.txt" })
  outside = templatefile("${path.module}/../gone.tftpl", {})
  of_root = templatefile("gone.tftpl", {})
  tried   = try(jsondecode(file("built.json")), {}).size
  tested  = (fileexists("built.json") ? { size = 1 } : null).size
  listed  = tolist(fileset(path.module, "*.zip"))[0]
}
# file: boot.tftpl
${file(name)}
"#,
    );
}

#[test]
fn a_value_that_a_flag_overrides_is_not_validated() {
    let rule = "--only=terraform_variable_validation";
    let files = "# file: main.tf\nvariable \"size\" { type = number }\n\
                 # file: terraform.tfvars\nsize = \"large\"";
    check(&[rule], &format!("{files}\n#      ^^^^^^^ does not fit its type"));
    check(&[rule, "--var=size=1"], files);
}

#[cfg(unix)]
#[test]
fn a_linked_file_of_values_may_serve_other_modules() {
    let text = "
# file: main.tf
# file: all.tfvars
zone = 1
# file: own.auto.tfvars
size = 1
#^^^ the module declares no variable `size`
";
    let repository = workspace(text);
    repository.link("terraform.tfvars", "all.tfvars");
    let run = repository.lint(&["--only=terraform_tfvars_undeclared"]);
    crate::marked::assert_marked(&run, &diagnostic::carets::Fixture::parse(text));
}

#[test]
fn an_argument_for_a_sensitive_variable_is_not_shown() {
    let repository = workspace(
        r#"
# file: main.tf
module "db" {
  source  = "./db"
  pin     = "otter-1"
  pasword = "otter-2"
}
# file: db/main.tf
variable "password" { sensitive = true }
variable "pin" {
  type      = number
  sensitive = true
}
"#,
    );
    let shown = repository.run(&["--strict"]).stdout;
    assert!(shown.contains("main.tf:3") && shown.contains("main.tf:4"));
    assert!(!shown.contains("otter"), "{shown}");
}

#[test]
fn a_computed_source_is_reported_at_the_argument_with_its_callers() {
    let run = check(
        &["--only=terraform_module_shallow_clone"],
        r#"
# file: main.tf
module "app" {
  source = "./app"
  tag    = "v1"
#          ^^^^ module `base` is cloned with its history; add `depth=1` to its source
}
# file: app/main.tf
variable "tag" {}
module "base" { source = "github.com/o/n?ref=${var.tag}" }
"#,
    );
    let finding = &run.json()["issues"][0];
    assert_eq!(finding["callers"][1]["filename"], "app/main.tf");
    assert_eq!(finding["fixable"], false);
}
