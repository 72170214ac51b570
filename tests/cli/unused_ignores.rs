//! Annotations that hide nothing.

use crate::marked::check;

const RULE: &str = "--enable-rule=terraform_unused_ignore";
const ONLY: &str = "--only=terraform_unused_ignore";

#[test]
fn each_name_is_judged_even_if_a_filter_drops_its_finding() {
    check(
        &[RULE, "--filter=main.tf"],
        r#"
# file: main.tf
# tflint-ignore-file: terraform_required_version, terraform_deprecated_index
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `terraform_deprecated_index` finds nothing here; remove it from the comment
# tflint-ignore: terraform_typed_variables, terraform_unused_declarations
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `terraform_typed_variables` finds nothing
variable "zone" { type = string }
# tflint-ignore: terraform_duplicate_backend_key, terraform_documented_outputs, all
"#,
    );
}

#[test]
fn other_values_could_bring_a_finding_back() {
    check(
        &[ONLY, "--only=aws_instance_invalid_type"],
        r#"
# file: .tflint.hcl
plugin "aws" { enabled = true }
# file: main.tf
variable "type" { default = "t3.micro" }
resource "aws_instance" "stale" {
  ami = var.type
  # tflint-ignore: aws_instance_invalid_type
# ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `aws_instance_invalid_type` finds nothing here
  instance_type = "t3.micro"
}
resource "aws_instance" "by_value" {
  # tflint-ignore: aws_instance_invalid_type
  instance_type = var.type
}
resource "aws_instance" "by_count" {
  count = var.type == "" ? 1 : 0
  # tflint-ignore: aws_instance_invalid_type
  instance_type = "t0.none"
}
"#,
    );
}

#[test]
fn a_file_that_other_units_include_may_need_its_comment_for_them() {
    check(
        &[ONLY, "--only=terragrunt_missing_path", "a"],
        r#"
# file: root.hcl
# tflint-ignore: terragrunt_missing_path
dependencies { paths = ["../a"] }
# file: a/terragrunt.hcl
# tflint-ignore: terragrunt_missing_path
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `terragrunt_missing_path` finds nothing here
include { path = "../root.hcl" }
# tflint-ignore: terragrunt_missing_path
terraform { source = "../absent" }
"#,
    );
}

#[test]
fn a_misspelt_rule_gets_a_suggestion() {
    check(
        &[ONLY],
        r"
# tflint-ignore: terraform_typed_variabels
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ there is no rule `terraform_typed_variabels`; did you mean `terraform_typed_variables`?
locals {}
",
    );
}
