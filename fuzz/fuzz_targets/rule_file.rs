//! Any text gives house rules or errors, and those rules run on their examples and on a module.

#![no_main]

use std::sync::Arc;

use diagnostic::{Ruleset, Subject};
use rules::house::{self, HouseRules};

const MODULE: &str = r#"
provider "aws" {
  default_tags { tags = { a = "b" } }
}
variable "a" { sensitive = true }
resource "aws_vpc" "a" { count = 2 }
resource "aws_subnet" "a" {
  vpc_id = aws_vpc.a[0].id
  tags   = { a = var.a, b = null }
  dynamic "a" {
    for_each = [1, 2]
    content { a = a.value }
  }
}
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rules, _) = house::read(hcl::File::parse("house.hcl", text));
    let rules: Vec<_> = rules.into_iter().map(Arc::new).collect();
    house::test_examples(&rules, &schema::Schemas::default());
    rlint_fuzz::with_module(MODULE, |evaluator, sources| {
        HouseRules::new(&rules, |_| true).check(&Subject::alone(evaluator, sources).strict(&()));
    });
});
