//! Any text gives house rules or errors within it. Those rules run on their examples and on a
//! module, where their findings lie within the files.

#![no_main]

use std::sync::Arc;

use diagnostic::{Ruleset, Subject};
use rules::house::{self, HouseRules};

const NAME: &str = "house.hcl";

const ROOT: &str = r#"
provider "aws" {
  default_tags { tags = { a = "b" } }
}
variable "a" { sensitive = true }
resource "aws_vpc" "a" { count = 2 }
resource "aws_subnet" "a" {
  vpc_id = aws_vpc.a[0].id
  tags   = { a = var.a, b = null, c = sensitive("c") }
  dynamic "a" {
    for_each = [1, 2]
    content { a = a.value }
  }
  lifecycle { ignore_changes = [tags] }
}
module "a" {
  source = "./child"
  size   = "é"
}
"#;

const CHILD: &str = r#"
variable "size" { type = string }
resource "aws_instance" "a" { instance_type = var.size }
output "a" { value = aws_instance.a.id }
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rules, errors) = house::read(hcl::File::parse(NAME, text));
    let rules: Vec<_> = rules.into_iter().map(Arc::new).collect();
    let mut report = house::test_examples(&rules, &schema::Schemas::default());
    report.errors.extend(errors);
    if !rules.is_empty() {
        let files = [("main.tf", ROOT), ("child/main.tf", CHILD)];
        report.errors.extend(rlint_fuzz::with_files(&files, |evaluator, sources| {
            let rules = HouseRules::new(&rules, |_| true);
            let checked = rules.check(&Subject::alone(evaluator, sources).strict(&()));
            checked.findings.iter().for_each(rlint_fuzz::assert_within_files);
            checked.errors
        }));
    }
    rlint_fuzz::assert_printable(&report, NAME, text);
});
