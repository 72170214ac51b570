//! The real plugin that tflint carries, which is built with the SDK.

use crate::lab::{Lab, tflint};

const MAIN: &str = r#"// Inputs
variable "Zones" {}
variable "key" { default = "team" }

locals {
  unused = 1
  tags   = { team = 1, (var.key) = "${var.Zones}" }
}

module "net" {
  source = "git::https://example.com/net.git"
  tags   = local.tags
  zone   = lookup(var.Zones, "é")
  first  = var.Zones.0
}

resource "aws_vpc" "main" {
  count = var.Zones == [] ? 0 : 1
}
"#;
const JSON: &str = r#"[{"output": {"id": {"value": "${aws_vpc.main}"}}}]"#;

fn lab() -> Option<Lab> {
    let Some(tflint) = tflint() else {
        eprintln!("left out: RLINT_TEST_TFLINT is not set");
        return None;
    };
    let lab = Lab::without_plugin(&[("main.tf", MAIN), ("more.tf.json", JSON)]);
    lab.install(&format!("exec '{}' --act-as-bundled-plugin", tflint.display()));
    Some(lab)
}

#[test]
fn it_finds_what_it_finds_under_tflint() {
    let Some(lab) = lab() else { return };
    let run = lab.run_as_tflint(&[]);
    let mut rules: Vec<_> = run.findings.iter().filter_map(|it| it.split(' ').next()).collect();
    rules.dedup();
    assert_eq!((run.status, rules.len()), (2, 16), "{rules:#?}");
}

#[test]
fn it_fixes_what_it_fixes_under_tflint() {
    let Some(lab) = lab() else { return };
    let ours = lab.run(&["--fix"]);
    assert_eq!(ours.errors, [""; 0]);
    assert!(ours.files["main.tf"].contains("var.Zones[\"é\"]"), "{}", ours.files["main.tf"]);
    // tflint's findings have the positions that they had after the fixes of earlier rules.
    assert_eq!(ours.files, lab.run_tflint(&["--fix"]).unwrap().files);
}
