//! Many calls of one module cost a plugin little, and each still gets its own findings.

use std::cell::Cell;

use rlint_query::testing::Test;
use rlint_sdk::{Context, Provider, Query, Rule, Ruleset, Select, Severity};

static RULESET: Ruleset =
    Ruleset::new("x", "1")
        .rules(&[Rule::new("echo", Severity::Notice, echo).on(&["resource.x_a"])]);

thread_local! {
    static CHECKS: Cell<usize> = const { Cell::new(0) };
}

const CHILD: &str = "variable \"size\" {}\nresource \"x_a\" \"a\" { size = [var.size, 0] }\n";
const PROVIDERS: &str = r#"
provider "x" { region = "east" }
provider "x" {
  alias  = "west"
  region = "west"
}
"#;

/// Reports the first size and the provider's region.
fn echo(ctx: &mut Context) {
    CHECKS.set(CHECKS.get() + 1);
    for block in ctx.blocks(Query::resource("x_a").attribute("size")) {
        let Provider::Configured(provider) =
            ctx.provider(&block.provider, Select::attributes(["region"]))
        else {
            panic!("the provider has a block");
        };
        let (size, region) = (&block.attributes[0], &provider.attributes[0].value);
        let first = size.elements().next().filter(|_| size.value.is_known());
        let first = first.map_or("none", |(value, _)| value.as_str().unwrap_or("unknown"));
        ctx.report(size.value_range, format!("{first} in {}", region.as_str().unwrap()));
    }
}

/// The messages for calls of `source` with these arguments, in their order.
fn messages(test: Test, source: &str, arguments: &[&str]) -> Vec<String> {
    let call = |(number, arguments)| {
        format!("module \"m{number}\" {{\n  source = \"{source}\"\n  {arguments}\n}}\n")
    };
    let calls: String = arguments.iter().enumerate().map(call).collect();
    let findings = test.file("child/main.tf", CHILD).run(&(calls + PROVIDERS)).findings;
    findings.into_iter().map(|found| found.message).collect()
}

#[test]
fn equal_calls_are_checked_a_few_times_and_all_reported() {
    assert_eq!(messages(Test::new(&RULESET), "./child", &["size = 1"; 50]), ["1 in east"; 50]);
    assert_eq!(CHECKS.get(), 5);
}

#[test]
fn a_call_that_differs_is_checked_itself() {
    let unknown = "size = x_b.b.size";
    for (common, odd, message) in [
        ("size = 1", "size = 2", "2 in east"),
        ("size = 1", "size = 1\n  providers = { x = x.west }", "1 in west"),
        (unknown, "size = 1 + \"a\"", "none in east"),
        ("size = 1 + \"a\"", unknown, "unknown in east"),
    ] {
        let arguments = [&[common; 9][..], &[odd]].concat();
        let found = messages(Test::new(&RULESET), "./child", &arguments);
        assert_ne!(found[8], message);
        assert_eq!(found[9], message);
    }
}

#[test]
fn a_provider_on_the_way_may_differ_between_equal_calls() {
    let middle = r#"
variable "size" {}
variable "region" {}
provider "x" { region = var.region }
module "child" {
  source = "../child"
  size   = var.size
}
"#;
    let (north, south) = ("size = 1\n  region = \"north\"", "size = 1\n  region = \"south\"");
    let test = Test::new(&RULESET).file("middle/main.tf", middle);
    let found = messages(test, "./middle", &[&[north; 9][..], &[south]].concat());
    assert_eq!(found[8..], ["1 in north", "1 in south"]);
}
