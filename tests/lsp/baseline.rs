use serde_json::json;

use crate::editor::{Editor, NONE, UNTYPED};

const KNOWN: &str = r#"{"version": 1, "entries": [
    {"path": "dev/main.tf", "rule": "terraform_typed_variables", "block": "var.old"}
]}"#;

#[test]
fn known_findings_are_hidden_until_the_baseline_changes() {
    let files = [("rlint.toml", "baseline = \"known.json\""), ("known.json", KNOWN)];
    let mut editor = Editor::launch(&files, &["--only=terraform_typed_variables"]);
    editor
        .initialize(json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}));
    editor.open_with("dev/main.tf", "variable \"old\" {}\n");
    assert_eq!(editor.problems(), NONE);
    assert!(editor.heard.iter().any(|message| message.to_string().contains("**/known.json")));

    editor.edit("dev/main.tf", &format!("{UNTYPED}variable \"old\" {{}}\n"));
    assert_eq!(editor.problems(), ["dev/main.tf:0 typed_variables"]);

    editor.write("known.json", KNOWN.replace("var.old", "var.other"));
    editor.report_change_on_disk("known.json");
    assert_eq!(editor.problems().len(), 2);

    editor.write("known.json", "{");
    editor.report_change_on_disk("known.json");
    assert!(editor.diagnostics("dev/main.tf")[0]["message"].to_string().contains("known.json"));
}
