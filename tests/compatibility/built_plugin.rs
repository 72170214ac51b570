//! Today's program runs a plugin that was built with the release's SDK.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const WASM: &[u8] = include_bytes!("2812d65/acme.wasm");

const MODULE: &str = r#"resource "acme_queue" "jobs" {
  for_each = { a = "standard", b = "premum" }
  name     = "Jobs"
  tier     = each.value
  fifo     = true

  retry {
    attempts = 11
  }
}
"#;

const PLUGINS: &str = r#"
plugin "terraform" { enabled = false }
plugin "acme" { enabled = true }
"#;

struct Run {
    status: Option<i32>,
    report: Value,
    /// `main.tf` after the run.
    module: String,
}

fn rlint_in(folder: &Path, rules: &str, flags: &[&str]) -> Output {
    fs::write(folder.join("rlint-ruleset-acme.wasm"), WASM).unwrap();
    fs::write(folder.join(".tflint.hcl"), [PLUGINS, rules].concat()).unwrap();
    fs::write(folder.join("main.tf"), MODULE).unwrap();
    Command::new(env!("CARGO_BIN_EXE_rlint"))
        .args(flags)
        .current_dir(folder)
        .env_remove("TFLINT_CONFIG_FILE")
        .env("TFLINT_PLUGIN_DIR", folder)
        .output()
        .unwrap()
}

fn run(rules: &str, flags: &[&str]) -> Run {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    let output = rlint_in(folder, rules, &[&["--format=json"], flags].concat());
    Run {
        status: output.status.code(),
        report: serde_json::from_slice(&output.stdout).unwrap(),
        module: fs::read_to_string(folder.join("main.tf")).unwrap(),
    }
}

impl Run {
    fn findings(&self) -> Vec<String> {
        assert_eq!(self.status, Some(2), "{}", self.report);
        let describe = |issue: &Value| {
            let [start, end] = ["start", "end"].map(|side| {
                format!("{}:{}", issue["range"][side]["line"], issue["range"][side]["column"])
            });
            let [severity, rule, message] =
                [&issue["rule"]["severity"], &issue["rule"]["name"], &issue["message"]]
                    .map(|text| text.as_str().unwrap());
            format!("{start}-{end} {severity} {rule}: {message}")
        };
        self.report["issues"].as_array().unwrap().iter().map(describe).collect()
    }
}

fn labels_rule(options: &str) -> String {
    format!("rule \"acme_queue_missing_labels\" {{\n  enabled = true\n  {options}\n}}\n")
}

#[test]
fn it_gives_its_findings() {
    assert_eq!(
        run("", &[]).findings(),
        [
            r#"3:14-3:20 error acme_queue_invalid_name: "Jobs" is not a valid `name`; it must match `^[a-z][a-z0-9-]*$`"#,
            r#"4:14-4:24 error acme_queue_invalid_tier: "premum" is not a valid `tier`; did you mean "premium"? Use one of "standard", "premium""#,
            "5:3-5:18 info acme_queue_renamed_argument: `fifo` is now `ordered`",
            r#"8:16-8:18 error acme_queue_invalid_attempts: "11" is not a valid `retry.attempts`; it must be at most 10"#,
        ]
    );
}

#[test]
fn it_takes_its_options() {
    let run = run(&labels_rule(r#"labels = ["team"]"#), &["--only=acme_queue_missing_labels"]);
    assert_eq!(
        run.findings(),
        [r#"1:1-1:29 warning acme_queue_missing_labels: add the label "team""#]
    );
}

#[test]
fn it_refuses_bad_options() {
    let run = run(&labels_rule(""), &[]);
    assert_eq!(run.status, Some(1));
    assert!(run.report["errors"].to_string().contains("missing field `labels`"), "{}", run.report);
}

#[test]
fn its_retired_rule_may_stay_in_a_config() {
    let run = run(r#"rule "acme_queue_invalid_zone" { enabled = true }"#, &[]);
    assert_eq!(run.findings().len(), 4);
}

#[test]
fn its_fix_is_applied() {
    assert_eq!(run("", &["--fix"]).module, MODULE.replace("fifo   ", "ordered"));
}

#[test]
fn its_value_rule_has_a_page_although_it_cannot_give_the_limits() {
    let output =
        rlint_in(TempDir::new().unwrap().path(), "", &["--explain=acme_queue_invalid_tier"]);
    let page = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(page.contains("Finds values of `tier`") && !page.contains("Valid values"), "{page}");
}
