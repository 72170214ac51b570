//! What a guest is told. Each rule here reports the answer that it got.

use rlint_query::testing::Test;
use rlint_sdk::{Block, Context, Provider, Query, Rule, Ruleset, Select, Severity, ValueTable};
use serde::Deserialize;
use serde_json::{Value, json};

const VALUES: &str = "x_a\tdisk.kind\tkind\t{\"enum\":[\"ssd\"]}\nx_a\tsize\tsize\t{\"max\":5}\n";
const DEEP: &str = "x_a\tnets\tnets\t{\"operation\":\"Nets\",\"each\":true,\"also\":[\"local\"]}";

static RULESET: Ruleset = Ruleset::new("x", "1")
    .tables(&[ValueTable::new(VALUES), ValueTable::new(DEEP).deep()])
    .rules(&[
        Rule::new("echo", Severity::Notice, echo).off_by_default(),
        Rule::new("region", Severity::Notice, region).off_by_default(),
        Rule::new("pattern", Severity::Notice, pattern).off_by_default(),
    ]);

fn echo(ctx: &mut Context) {
    for block in ctx.blocks(ctx.options()) {
        ctx.report(block.header, outline(&block));
    }
}

fn outline(block: &Block) -> String {
    let attributes = (block.attributes.iter()).map(|a| format!("{}={:?}", a.name, a.value));
    let blocks = (block.blocks.iter()).map(|b| format!("{}{{{}}}", b.keyword, outline(b)));
    let unknown = block.unknown_blocks.iter().map(|kind| format!("{kind}?"));
    Vec::from_iter(attributes.chain(blocks).chain(unknown)).join(" ")
}

fn region(ctx: &mut Context) {
    for block in ctx.blocks(Query::resource("x_a").attribute("size")) {
        let message = match ctx.provider(&block.provider, Select::attributes(["region"])) {
            Provider::Configured(provider) => outline(&provider),
            other => format!("{other:?}"),
        };
        ctx.report(block.attributes[0].value_range, message);
    }
}

fn pattern(ctx: &mut Context) {
    #[derive(Deserialize)]
    struct Options {
        pattern: String,
    }
    let Options { pattern } = ctx.options();
    for block in ctx.blocks(Query::resource("x_*")) {
        if !ctx.matches(&pattern, &block.labels[1]) {
            ctx.report(block.header, "no match");
        }
    }
}

fn messages(test: Test, source: &str) -> Vec<String> {
    let findings = test.run(source).findings.into_iter();
    findings.map(|found| found.message).collect()
}

fn with_options(rule: &str, options: Value) -> Test {
    Test::new(&RULESET).only(rule).options(rule, &options.to_string())
}

fn answer(query: Query, source: &str) -> Vec<String> {
    messages(with_options("echo", json!(query)), source)
}

#[test]
fn blocks_come_once_for_each_instance_unless_unexpanded() {
    let source = r#"
variable "n" {}
resource "x_a" "two" {
  count = 2
  size  = count.index
}
resource "x_a" "none" {
  count = 0
  size  = 7
}
resource "x_a" "unknown" {
  count = var.n
  size  = 8
}
resource "y_a" "other" { size = 9 }
"#;
    let query = Query::resource("x_*").attribute("size");
    assert_eq!(answer(query.clone(), source), [r#"size=Number("0")"#, r#"size=Number("1")"#]);
    assert_eq!(
        answer(query.unexpanded(), source),
        ["size=Unknown", r#"size=Number("7")"#, r#"size=Number("8")"#]
    );
}

#[test]
fn dynamic_blocks_are_generated_or_said_to_be_unknown() {
    let source = r#"
variable "more" {}
resource "x_a" "a" {
  dynamic "disk" {
    for_each = [true]
    iterator = it
    content { boot = it.value }
  }
  disk { boot = false }
  dynamic "net" {
    for_each = var.more
    content {}
  }
  rule = var.more
}
"#;
    let query = Query::resource("x_a").attribute("disk.boot").block("net").block("rule");
    assert_eq!(
        answer(query.clone(), source),
        ["disk{boot=Bool(true)} disk{boot=Bool(false)} net? rule?"]
    );
    assert_eq!(
        answer(query.unexpanded(), source),
        ["disk{boot=Unknown} disk{boot=Bool(false)} net{} rule?"]
    );
}

#[test]
fn known_keys_show_beside_unknown_and_sensitive_values() {
    let source =
        r#"resource "x_a" "a" { tags = { a = timestamp(), b = sensitive("s"), c = null } }"#;
    assert_eq!(
        answer(Query::resource("x_a").attribute("tags"), source),
        [r#"tags=Map([("a", Unknown), ("b", Sensitive), ("c", Null)])"#]
    );
}

#[test]
fn a_deep_value_still_fits_in_a_message() {
    let value = format!("{}1{}", "{ a = ".repeat(40), " }".repeat(40));
    let source = format!("resource \"x_a\" \"a\" {{ v = {value} }}");
    assert!(answer(Query::resource("x_a").attribute("v"), &source)[0].contains("Unknown"));
}

#[test]
fn huge_values_become_unknown_and_small_ones_stay() {
    let source = format!(
        r#"
locals {{ big = "{}" }}
resource "x_a" "a" {{
  count = 1000
  disk {{ kind = local.big }}
  size = count.index == 999 ? 6 : 1
}}"#,
        "x".repeat(1 << 20)
    );
    let findings = Test::new(&RULESET).run(&source).findings;
    assert_eq!(Vec::from_iter(findings.iter().map(|found| &found.rule)), ["kind", "size"]);
}

#[test]
fn references_can_be_read_as_written() {
    let source = r#"
resource "x_a" "a" {
  lifecycle { ignore_changes = [tags[ "N" ], disk[0].kind, "old", f()] }
}"#;
    assert_eq!(
        answer(Query::resource("x_a").written("lifecycle.ignore_changes"), source),
        [
            r#"lifecycle{ignore_changes=List([String("tags[\"N\"]"), String("disk[0].kind"), String("old"), Unknown])}"#
        ]
    );
}

#[test]
fn credentials_never_reach_a_guest() {
    let source = r#"
provider "x" {
  secret_key = "s"
  token      = "t"
  region     = "r"
}
variable "v" {
  sensitive = true
  default   = "d"
}
"#;
    let query = Query::provider("x").attributes(["secret_key", "region"]).written("token");
    assert_eq!(
        answer(query, source),
        [r#"secret_key=Sensitive region=String("r") token=Sensitive"#]
    );
    let query = Query::new("variable", ["v"]).attribute("default");
    assert_eq!(answer(query, source), ["default=Sensitive"]);
}

const CHILD: &str = r#"
variable "size" {}
resource "x_a" "a" { size = var.size }
"#;

#[test]
fn a_provider_is_found_through_module_calls() {
    let source = r#"
provider "x" {
  alias  = "west"
  region = "w"
}
module "passed" {
  source    = "./child"
  providers = { x = x.west }
  size      = 1
}
module "inherited" {
  source = "./child"
  size   = 1
}
module "undeclared" {
  source    = "./child"
  providers = { x = x.east }
  size      = 1
}
"#;
    let test = Test::new(&RULESET).only("region").file("child/main.tf", CHILD);
    assert_eq!(messages(test, source), [r#"region=String("w")"#, "Empty", "Unknown"]);
}

#[test]
fn a_called_modules_finding_is_the_callers_only_if_it_passed_the_value() {
    let source = r#"
module "big" {
  source = "./child"
  size   = 6
  #        ^
}
"#;
    let own = r#"resource "x_a" "own" { size = 9 }"#;
    let test = Test::new(&RULESET).file("child/main.tf", CHILD).file("child/own.tf", own);
    assert_eq!(test.check(source).findings.len(), 1);
}

#[test]
fn json_and_override_files_are_read() {
    let json = r#"{"resource": {"x_a": {"j": {"disk": [{"kind": "tape"}]}}}}
#                                             ^^^^^^
"#;
    let replaced = "resource \"x_a\" \"a\" { size = 6 }\n#                           ^\n";
    let test = Test::new(&RULESET).file("j.tf.json", json).file("override.tf", replaced);
    test.check(r#"resource "x_a" "a" { size = 1 }"#);
}

#[test]
fn a_pattern_that_is_too_large_keeps_its_rule_silent() {
    let source = r#"resource "x_a" "a" {}"#;
    let with = |pattern| messages(with_options("pattern", json!({"pattern": pattern})), source);
    assert_eq!(with("^b"), ["no match"]);
    assert_eq!(with(r"^\pL{1000}\pL{1000}"), [""; 0]);
}

#[test]
#[should_panic(expected = "pattern: `(` is not a regular expression")]
fn a_bad_pattern_is_an_error_that_names_the_rule() {
    with_options("pattern", json!({"pattern": "("})).run(r#"resource "x_a" "a" {}"#);
}

#[test]
fn deep_rules_need_an_answer_from_the_cloud() {
    let source = r#"resource "x_a" "a" { nets = ["n1", "n2", "local", timestamp()] }"#;
    Test::new(&RULESET).check(source);
    Test::new(&RULESET).cloud("Other", &[]).check(source);
    let findings = Test::new(&RULESET).cloud("Nets", &["n1"]).run(source).findings;
    assert_eq!(Vec::from_iter(findings.iter().map(|found| &found.text)), [r#""n2""#]);
}

#[test]
#[should_panic(expected = "not marked: main.tf:1")]
fn a_finding_without_carets_fails_the_test() {
    Test::new(&RULESET).check(r#"resource "x_a" "a" { size = 6 }"#);
}
