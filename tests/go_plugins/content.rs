//! Files, blocks and their instances.

use tflint::wire::messages::{ROOT_MODULE, UNEXPANDED};

use crate::lab::Lab;
use crate::probe::{Probe, outline, outline_with_ranges, say};

/// A plugin that says what it gets for a schema.
macro_rules! asking {
    ($schema:expr) => {
        Probe::new(|runner| runner.content($schema).map(|body| say(outline(&body))))
    };
}

#[test]
fn files_are_named_from_the_starting_folder() {
    let probe = Probe::new(|runner| {
        let (original, working) = (runner.original_folder()?, std::env::current_dir().unwrap());
        let files = runner.files()?;
        say(format!("{:?} in {:?}", files.keys(), working.strip_prefix(original).unwrap()));
        assert_eq!(runner.file("my net/a.tf")?, files["my net/a.tf"]);
        say(runner.file("my net/none.tf").unwrap_err());
        Ok(())
    });
    let files = [("my net/a.tf", "# é\n"), ("my net/b.tf.json", "{}"), ("other.tf", "")];
    let run = Lab::new(probe, &files).run_as_tflint(&["--chdir=my net"]);
    assert_eq!(
        run.lines(),
        [r#"["my net/a.tf", "my net/b.tf.json"] in "my net""#, "file not found"]
    );
}

#[test]
fn only_what_the_schema_lists_is_given_with_its_ranges() {
    let probe = Probe::new(|runner| {
        let content =
            runner.content("resource type name { size = 0; none = 0; disk { all = 0 } }")?;
        say(outline_with_ranges(&content));
        Ok(())
    });
    let text = "# é\nresource \"a\" b {\n  size = (1 + 2)\n  zone = 3\n  disk {\n    d = <<-E\n      x\n    E\n  }\n  net {}\n}\nlocals {}\n";
    let expected = "resource.a.b<main.tf 2:1@5-19 2:1@5-13 2:10@14-17 2:14@18-19> {\
        size<main.tf 3:3@24-38 3:3@24-28 3:10@31-38> = (1 + 2); \
        disk<main.tf 5:3@52-56 5:3@52-56> {d<main.tf 6:5@63-85 6:5@63-64 6:9@67-85> = <<-E\n      x\n    E}}";
    let mut lab = Lab::new(probe, &[("main.tf", text)]);
    assert_eq!(lab.run_as_tflint(&[]).said, [expected]);
    lab.write("main.tf", &format!("\u{feff}{text}"));
    assert_eq!(lab.run(&[]).said, [expected]);
    lab.write("main.tf", &text.replace('\n', "\r\n"));
    assert_eq!(lab.run_as_tflint(&[]).errors, [""; 0]);
}

const REPEATED: &str = r#"
variable "unset" {}
resource "a" "counted" {
  count = 2
  size  = count.index + 1
}
resource "a" "alike" {
  count = 2
}
resource "a" "keyed" {
  for_each = { x = "y" }
  size     = "${each.key}${each.value}"
}
resource "a" "none" { count = 0 }
resource "a" "unknown" { for_each = var.unset }
resource "a" "plain" { size = 1 }
data "a" "counted" {
  count = 2
  size  = count.index
}
ephemeral "a" "counted" { count = 2 }
module "keyed" {
  source   = "example/network/aws"
  for_each = toset(["p", "q"])
  size     = each.key
}
"#;
const REPEATABLE: &str = "resource type name { size = 0 } data type name { size = 0 } \
    ephemeral type name {} module name { size = 0 }";

#[test]
fn a_block_comes_once_for_each_instance_with_its_values() {
    let lab = Lab::new(asking!(REPEATABLE), &[("main.tf", REPEATED)]);
    let expected = [
        "resource.a.counted {size = count.index + 1 → number: 1}",
        "resource.a.counted {size = count.index + 1 → number: 2}",
        "resource.a.alike {}",
        "resource.a.alike {}",
        r#"resource.a.keyed {size = "${each.key}${each.value}" → string: "xy"}"#,
        "resource.a.plain {size = 1}",
        "data.a.counted {size = count.index}",
        "ephemeral.a.counted {}",
        r#"module.keyed {size = each.key → string: "p"}"#,
        r#"module.keyed {size = each.key → string: "q"}"#,
    ];
    assert_eq!(lab.run_as_tflint(&[]).lines(), expected);
}

const DYNAMIC: &str = r#"
variable "unset" {}
variable "hidden" {
  default   = ["s"]
  sensitive = true
}
resource "a" "b" {
  dynamic "rule" {
    for_each = [80, 443]
    iterator = port
    content {
      port = port.value
      dynamic "tag" {
        for_each = port.key == 0 ? [] : ["t"]
        labels   = [tag.value]
        content { port = port.value }
      }
    }
  }
  rule { port = 22 }
  dynamic "rule" {
    for_each = var.unset
    content { port = 1 }
  }
  dynamic "rule" {
    for_each = var.hidden
    content { port = rule.value }
  }
}
"#;
const RULES: &str =
    "resource type name { rule { port = 0; tag name { port = 0 } } dynamic kind {} }";

#[test]
fn dynamic_blocks_are_expanded() {
    let expected = "resource.a.b {rule {port = port.value → number: 80}; \
        rule {port = port.value → number: 443; tag.t {port = port.value → number: 443}}; \
        rule {port = 22}; rule {port = rule.value}}";
    let lab = Lab::new(asking!(RULES), &[("main.tf", DYNAMIC)]);
    assert_eq!(lab.run_as_tflint(&[]).lines(), [expected]);
}

#[test]
fn dynamic_blocks_are_expanded_in_any_block_and_values_reach_nested_ones() {
    let probe = asking!(
        "data type name { rule { a = 0 } } provider name { rule { all = 0 } } \
         resource type name { rule { a = 0 } }"
    );
    let dynamic = "dynamic rule {\n for_each = { k = 1 }\n content { a = rule.key }\n}\n";
    let text = format!(
        "data a b {{\n{dynamic}}}\nprovider a {{\n{dynamic}}}\n\
         resource a b {{\n count = \"1\"\n rule {{ a = 2 }}\n}}\n"
    );
    let expected = [
        r#"data.a.b {rule {a = rule.key → string: "k"}}"#,
        "provider.a {rule {a = rule.key}}",
        "resource.a.b {rule {a = 2 → number: 2}}",
    ];
    assert_eq!(Lab::new(probe, &[("main.tf", &text)]).run_as_tflint(&[]).lines(), expected);
}

#[test]
fn an_override_reaches_each_of_several_terraform_blocks() {
    let probe = asking!(
        "terraform { required_version = 0; required_providers { all = 0 } backend kind {} }"
    );
    let main = "terraform {\n required_providers { p = 1 }\n}\n\
        terraform {\n required_version = \"1\"\n required_providers { q = 1 }\n backend a {}\n}\n";
    let over = "terraform {\n required_version = \"2\"\n required_providers {\n q = 2\n r = 2\n }\n backend b {}\n}\n";
    let lab = Lab::new(probe, &[("main.tf", main), ("a_override.tf", over)]);
    let expected = [
        r#"terraform {required_version = "2"; required_providers {r = 2}}"#,
        r#"terraform {required_version = "2"; required_providers {p = 1}; backend.b {}}"#,
        r#"terraform {required_version = "2"; required_providers {q = 2}; backend.b {}}"#,
    ];
    assert_eq!(lab.run_as_tflint(&[]).lines(), expected);
}

#[test]
fn without_expansion_each_block_comes_once_as_written() {
    let probe = Probe::new(|runner| {
        runner.option.expand_mode = UNEXPANDED;
        runner.content(RULES).map(|body| say(outline(&body)))
    });
    let text = format!("{DYNAMIC}resource \"a\" \"none\" {{ count = 0 }}");
    let expected = [
        "resource.a.b {dynamic.rule {}; rule {port = 22}; dynamic.rule {}; dynamic.rule {}}",
        "resource.a.none {}",
    ];
    assert_eq!(Lab::new(probe, &[("main.tf", &text)]).run_as_tflint(&[]).lines(), expected);
}

#[test]
fn a_hint_leaves_out_the_other_resources() {
    let probe = Probe::new(|runner| {
        runner.option.hint.text = "b".into();
        runner.content("resource type name {}").map(|body| say(outline(&body)))
    });
    let lab = Lab::new(probe, &[("main.tf", "resource a x {}\nresource b y {}\n")]);
    assert_eq!(lab.run(&[]).lines(), ["resource.b.y {}"]);
}

#[test]
fn overrides_are_merged() {
    let probe = asking!(
        "resource type name { size = 0; zone = 0; disk { d = 0 } } locals { all = 0 } \
         terraform { required_version = 0; required_providers { all = 0 } backend kind {} cloud {} }"
    );
    let main = "resource a b {\n size = 1\n zone = 1\n disk { d = 1 }\n}\n\
        locals { w = 1 }\nlocals {\n x = 1\n y = 1\n}\n\
        terraform {\n required_version = \"1\"\n required_providers {\n p = \"1\"\n q = \"1\"\n }\n backend s3 {}\n}\n";
    let over = "resource a b {\n size = 2\n disk { d = 2 }\n}\n\
        locals {\n x = 2\n z = 2\n}\n\
        terraform {\n required_version = \"2\"\n required_providers {\n p = \"2\"\n r = \"2\"\n }\n cloud {}\n}\n";
    let expected = [
        "resource.a.b {size = 2; zone = 1; disk {d = 2}}",
        "locals {w = 1}",
        "locals {x = 2; y = 1}",
        r#"terraform {required_version = "2"; required_providers {p = "2"; q = "1"; r = "2"}; cloud {}}"#,
        "locals {z = 2}",
    ];
    let lab = Lab::new(probe, &[("main.tf", main), ("override.tf", over)]);
    assert_eq!(lab.run_as_tflint(&[]).lines(), expected);
}

#[test]
fn in_json_the_schema_says_what_is_a_block() {
    let probe = asking!("resource type name { tags = 0; disk { d = 0 } port name { p = 0 } }");
    let text = r#"{"resource": {"a": {"b": {
      "tags": {"k": "v"},
      "disk": [{"d": 1}, {"d": "${2}"}],
      "port": {"web": {"p": 80}},
      "dynamic": {"disk": {"for_each": [3], "content": {"d": "${disk.value}"}}}
    }}}}"#;
    let expected = r#"resource.a.b {tags = {"k": "v"}; disk {d = 1}; disk {d = "${2}"}; port.web {p = 80}; disk {d = "${disk.value}" → number: 3}}"#;
    assert_eq!(Lab::new(probe, &[("main.tf.json", text)]).run_as_tflint(&[]).lines(), [expected]);
}

#[test]
fn a_block_that_does_not_fit_the_schema_is_an_error() {
    let probe = Probe::new(|runner| {
        for inner in ["size = 1", "disk name {}", "all = 0", "disk {}"] {
            let answer = runner.content(&format!("resource type name {{ {inner} }}"));
            say(format!("{inner}: {}", if answer.is_ok() { "fits" } else { "refused" }));
        }
        Ok(())
    });
    let lab = Lab::new(probe, &[("main.tf", "resource a b {\n  disk {}\n}\n")]);
    let expected =
        ["all = 0: refused", "disk name {}: refused", "disk {}: fits", "size = 1: refused"];
    assert_eq!(lab.run_as_tflint(&[]).lines(), expected);
}

#[test]
fn a_called_module_has_its_path_its_files_and_the_root_beside_it() {
    let probe = Probe::new(|runner| {
        let (path, files) = (runner.module_path()?.join("."), runner.files()?);
        runner.option.module_context = ROOT_MODULE;
        let region = &runner.expressions("provider name { region = 0 }")?[0];
        runner.file("main.tf")?;
        say(format!("[{path}] {:?} {}", files.keys(), runner.evaluate(region, "\"string\"")?));
        Ok(())
    });
    let root = "variable v { default = \"eu\" }\nprovider aws { region = var.v }\n\
        module outer {\n source = \"./a\"\n v = 1\n}\n";
    let outer = "variable v {}\nmodule inner {\n source = \"../b\"\n v = var.v\n}\n";
    let lab = Lab::new(probe, &[("main.tf", root), ("a/a.tf", outer), ("b/b.tf", "variable v {}")]);
    let expected = [
        r#"[] ["main.tf"] "eu""#,
        r#"[outer.inner] ["b/b.tf"] "eu""#,
        r#"[outer] ["a/a.tf"] "eu""#,
    ];
    assert_eq!(lab.run_as_tflint(&[]).lines(), expected);
}

#[test]
fn opentofu_files_get_names_that_a_plugin_parses() {
    let probe = Probe::new(|runner| {
        say(format!("{:?}", runner.files()?.keys()));
        runner.report(&runner.expressions("locals { a = 0 }")?[0].range, "here")
    });
    let run = Lab::new(probe, &[("a.tofu", "locals { a = 1 }"), ("b.tofu.json", "{}")]).run(&[]);
    assert_eq!(run.lines(), [r#"["a.tf", "b.tf.json"]"#]);
    assert_eq!(run.findings, ["probe_rule a.tofu:1:14-1:15 here"]);
}

#[test]
fn a_file_larger_than_any_window_arrives_whole() {
    let probe = Probe::new(|runner| runner.file("main.tf").map(|it| say(it.len().to_string())));
    let text = format!("#{}\n", "x".repeat(17 << 20));
    assert_eq!(Lab::new(probe, &[("main.tf", &text)]).run(&[]).lines(), [text.len().to_string()]);
}
