//! The text of a baseline.

use super::{KNOWN, NONE};
use crate::repository::{Repository, UNTYPED};

/// Users have stored such files. Never edit it: every later rlint must still match all its entries.
const VERSION_1: &str = include_str!("version-1.json");

const RULES: [&str; 10] = [
    "--only=aws_instance_invalid_type",
    "--only=terraform_comment_syntax",
    "--only=terraform_deprecated_index",
    "--only=terraform_hardcoded_secret",
    "--only=terraform_module_arguments",
    "--only=terraform_required_providers",
    "--only=terraform_required_version",
    "--only=terraform_typed_variables",
    "--only=terragrunt_undefined_reference",
    "--enable-plugin=aws",
];

fn repository() -> Repository {
    let app = r#"
// The application.
locals {
  db_password = "Vq7hunter2Zx"
  sizes       = { small = [var.zones.0, var.zones.1], "alice@example.com" = var.zones.2 }
}
module "queue" { source = "../queue" }
resource "aws_instance" "web" {
  for_each      = toset(["orchid"])
  instance_type = "t9.${each.key}"
  dynamic "ebs_block_device" {
    for_each = var.zones
    content { iops = var.zones.0 }
  }
}
"#;
    Repository::broken(&[
        ("app/main.tf", app),
        ("queue/main.tf", UNTYPED),
        ("broken/main.tf", "a = =\n"),
        ("caller/main.tf", "module \"gone\" { source = \"./gone\" }"),
        ("live/terragrunt.hcl", "inputs = { zone = local.zone }"),
    ])
}

#[test]
fn version_1_is_still_read_however_it_was_saved() {
    let repository = repository();
    let windows = format!("\u{feff}{}", VERSION_1.trim_end().replace('\n', "\r\n"));
    let on_one_line = VERSION_1.replace('\n', "");
    for text in [VERSION_1, &windows, &on_one_line] {
        repository.write("known.json", text);
        let run = repository.lint_all(&RULES, KNOWN);
        assert_eq!(run.findings(), NONE);
        assert_eq!((run.status, &*run.stderr), (0, ""));
    }
}

#[test]
fn it_is_written_sorted_with_one_entry_on_a_line_and_no_value() {
    let repository = repository();
    repository.accept(&RULES);
    assert_eq!(repository.read("known.json"), VERSION_1);
    for value in ["hunter2", "alice", "orchid", "t9"] {
        assert!(!VERSION_1.contains(value), "{value}");
    }
}

#[test]
fn a_file_that_cannot_be_used_is_an_error_that_names_it() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    let entry = |entry| format!(r#"{{"version": 1, "entries": [{entry}]}}"#).into_bytes();
    for (bytes, fault) in [
        (Vec::new(), "is empty"),
        (
            entry(r#"{"path": "main.tf", "rule": "r"},"#),
            "is not valid JSON: trailing comma at line 1",
        ),
        (b"{\n<<<<<<< HEAD\n".into(), "has the marks of an unfinished merge at line 2"),
        (br#"{"version": 2, "findings": {}}"#.into(), "has a later format"),
        (br#"{"version": 2, "entries": []}"#.into(), "has a later format"),
        (br#"{"version": "1", "entries": []}"#.into(), "is malformed"),
        (br#"{"entries": []}"#.into(), "is malformed"),
        (b"\xff\xfe{\0}\0".into(), "is not UTF-8"),
        (entry(r#"{"path": "main.tf"}"#), "is malformed: entry 1 needs"),
        (entry(r#"{"path": "main.tf", "rule": "r", "count": -1}"#), "is malformed"),
        (entry(r#"{"path": "main.tf", "rule": "r", "blokc": "b"}"#), "is malformed"),
    ] {
        repository.write("known.json", bytes);
        let run = repository.lint(&[KNOWN]);
        run.assert_error("", &format!("known.json {fault}"));
        assert_eq!(run.findings_despite_errors(), NONE);
    }
}

#[test]
fn json_of_another_shape_is_an_error_that_says_what_belongs_there() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    for (entries, fault) in [
        ("{}", "expected a list"),
        (r#"["hunter2"]"#, "expected an object"),
        (r#"[{"path": 1}]"#, "expected a string"),
        (r#"[{"rule": "r"}]"#, "missing field `path`"),
        (r#"[{"count": 1.0}]"#, "expected a whole number"),
        (r#"[{"count": "1, expected hunter2"}]"#, "expected a whole number"),
        (r#"[{"hunter2 at line 1": 1}]"#, "expected one of `path`, "),
    ] {
        repository.write("known.json", format!(r#"{{"version": 1, "entries": {entries}}}"#));
        let run = repository.lint(&[KNOWN]);
        run.assert_error("", fault);
        assert!(!run.json().to_string().contains("hunter2"), "{entries}");
    }
}
