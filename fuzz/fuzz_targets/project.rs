//! Any `rlint.toml` gives a run or errors within its text, and means the same as Windows saves it.

#![no_main]

use diagnostic::Report;
use rlint::config::PROJECT_FILE;
use rlint::engine::EngineOptions;

const RULE: &str = r#"
rule "house_rule" {
  match = ["variable"]
  assert {
    condition     = self.default != null
    error_message = "it has no default"
  }
}
"#;

/// Something for each key to name.
const REPOSITORY: [(&str, &str); 6] = [
    ("main.tf", "variable \"a\" {}\n"),
    ("envs/dev.tfvars", "a = 1\n"),
    ("modules/é/main.tofu", "locals { a = 1 }\n"),
    ("policy/rule.hcl", RULE),
    ("scope.hcl", "config { disabled_by_default = true }\n"),
    ("baseline.json", r#"{"version":1,"entries":[{"path":"main.tf","rule":"house_rule"}]}"#),
];

fn lint(text: &str) -> Report {
    let files = [&REPOSITORY[..], &[(PROJECT_FILE, text)]].concat();
    rlint_fuzz::lint(&files, EngineOptions::default()).report
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report = lint(text);
    rlint_fuzz::assert_printable(&report, PROJECT_FILE, text);
    // A line end within a string is a part of its value.
    let may_differ = ["\r", "\u{feff}", "'''", r#"""""#].iter().any(|it| text.contains(it));
    if report.errors.is_empty() && !may_differ {
        let from_windows = lint(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let [ours, theirs] = [&report, &from_windows].map(|report| {
            let findings = report.findings.iter();
            Vec::from_iter(findings.map(|it| (&it.rule.name, it.severity, &it.location)))
        });
        assert_eq!((ours, &report.errors), (theirs, &from_windows.errors));
    }
});
