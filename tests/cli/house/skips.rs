//! Other tools' skip comments, across module calls.

use super::{LARGE, ONLY, RULE_FILE, check_rule, small_machines};
use crate::repository::Repository;

const ALIASES: &str = "aliases = [\"CKV_ACME_1\", \"ACME-0001\"]";

#[test]
fn a_comment_counts_at_the_call_or_in_the_module() {
    check_rule(
        &small_machines(ALIASES),
        r#"
#trivy:ignore:AVD-ACME-0001
module "above" {
  source = "./vm"
  size   = "m5.large"
}
module "bare" {
  source = "./vm"
  size   = "m5.large"
#          ^^^^^^^^^^ aws_instance.reported
}
# file: vm/main.tf
variable "size" {}
resource "aws_instance" "reported" { instance_type = var.size }
resource "aws_instance" "skipped" {
  instance_type = var.size
  #checkov:skip=CKV_ACME_1:the caller decides
}
"#,
    );
}

#[test]
fn a_modules_own_finding_is_hidden_if_every_call_skips_it() {
    let call =
        |source, comment| format!("module \"m\" {{\n  source = \"../{source}\"\n{comment}\n}}");
    let skip = "#checkov:skip=CKV_ACME_1";
    let repository = Repository::new(&[
        (RULE_FILE, &small_machines(ALIASES)),
        ("vm/main.tf", LARGE),
        ("direct/main.tf", &call("vm", skip)),
        ("wrapper/main.tf", &call("vm", "")),
        ("outer/main.tf", &call("wrapper", skip)),
    ]);
    let places = || repository.lint(&["vm", ONLY]).places();
    assert_eq!(places(), [""; 0]);

    repository.write("vm/.tflint.hcl", "rule \"acme\" {\n enabled = true\n ignorable = false\n}");
    assert_eq!(places(), ["vm/main.tf:1"]);

    repository.write("vm/.tflint.hcl", "");
    repository.write("other/main.tf", call("wrapper", ""));
    assert_eq!(places(), ["vm/main.tf:1"]);
}
