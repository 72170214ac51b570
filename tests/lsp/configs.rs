use serde_json::json;

use crate::editor::{Editor, NONE, UNTYPED};

fn only(rule: &str) -> String {
    format!(
        "config {{ disabled_by_default = true }}\nrule \"terraform_{rule}\" {{ enabled = true }}\n"
    )
}

#[test]
fn each_module_has_its_own_config() {
    let project = "exclude = [\"vendor\"]\n[severity]\nterraform_typed_variables = \"error\"\n\
                   [[scope]]\npaths = [\"aws/**\"]\nconfig = \"aws.hcl\"\n";
    let (aws, other) = (only("typed_variables"), only("documented_variables"));
    let mut editor =
        Editor::new(&[("rlint.toml", project), ("aws.hcl", &aws), (".tflint.hcl", &other)], &[]);
    for name in ["aws/dev/main.tf", "google/main.tf", "vendor/main.tf"] {
        editor.open_with(name, UNTYPED);
    }
    assert_eq!(
        editor.problems(),
        ["aws/dev/main.tf:0 typed_variables", "google/main.tf:0 documented_variables"]
    );
    assert_eq!(editor.diagnostics("aws/dev/main.tf")[0]["severity"], 1);
}

#[test]
fn a_broken_config_is_shown_until_it_is_mended() {
    let mut editor =
        Editor::new(&[(".tflint.hcl", &only("typed_variable")), ("dev/main.tf", UNTYPED)], &[]);
    editor.open("dev/main.tf");
    assert_eq!(editor.problems(), [".tflint.hcl:1 error", "dev/main.tf:0 error"]);
    let message = editor.diagnostics("dev/main.tf")[0]["message"].to_string();
    assert!(
        message.contains("not linted") && message.contains("terraform_typed_variables"),
        "{message}"
    );

    editor.write(".tflint.hcl", only("typed_variables"));
    editor.report_change_on_disk(".tflint.hcl");
    assert_eq!(editor.problems(), ["dev/main.tf:0 typed_variables"]);

    editor.write("dev/.tflint.hcl", only("comment_syntax"));
    editor.notify(
        "textDocument/didSave",
        json!({"textDocument": {"uri": editor.uri("dev/.tflint.hcl")}}),
    );
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn a_missing_plugin_is_shown_beside_the_findings() {
    let config = only("typed_variables") + "plugin \"absent\" { enabled = true }\n";
    let mut editor = Editor::new(&[(".tflint.hcl", &config)], &[]);
    editor.open_with("main.tf", &format!("\n{UNTYPED}"));
    editor.open_with(".tflint.hcl", "# not saved yet");
    assert_eq!(
        editor.problems(),
        [".tflint.hcl:2 error", "main.tf:1 typed_variables", "main.tf:0 error"]
    );
}

#[test]
fn a_bad_flag_is_shown() {
    for (flag, cause) in
        [("--config=absent.hcl", "absent.hcl"), ("--only=no_such_rule", "no_such_rule")]
    {
        let mut editor = Editor::new(&[], &[flag]);
        editor.open_with("main.tf", UNTYPED);
        assert_eq!(editor.problems(), ["main.tf:0 error"]);
        assert!(editor.diagnostics("main.tf")[0]["message"].to_string().contains(cause));
    }
}

#[test]
fn a_note_is_logged_once() {
    let config = "tflint { required_version = \"0.50.0\" }\n";
    let mut editor = Editor::new(&[(".tflint.hcl", config)], &[]);
    editor.open_with("main.tf", "");
    editor.settle();
    editor.edit("main.tf", UNTYPED);
    editor.settle();
    let logged = editor.heard.iter().filter(|it| it["method"] == "window/logMessage");
    assert_eq!(logged.count(), 1);
}

#[test]
fn only_an_editor_that_can_is_asked_to_watch_files() {
    for can in [true, false] {
        let mut editor = Editor::launch(&[], &[]);
        editor.initialize(
            json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": can}}}),
        );
        editor.settle();
        let asked = editor.heard.iter().any(|it| it["method"] == "client/registerCapability");
        assert_eq!(asked, can);
    }
}

#[test]
fn saving_a_rule_file_updates_the_findings() {
    let rule = |condition| {
        format!(
            "rule \"acme\" {{\n match = [\"variable\"]\n assert {{\n condition = {condition}\n \
             error_message = \"no\"\n }}\n}}\n"
        )
    };
    let mut editor = Editor::new(&[(".tflint.hcl", &only("comment_syntax"))], &[]);
    editor.open_with("dev/main.tf", UNTYPED);
    assert_eq!(editor.problems(), NONE);
    for (condition, problems) in [
        ("self.type != null", &["dev/main.tf:0 acme"][..]),
        ("slef.type", &[".rlint/house.hcl:3 error", "dev/main.tf:0 error"]),
        ("self.type == null", &[]),
    ] {
        editor.write(".rlint/house.hcl", rule(condition));
        let document = json!({"uri": editor.uri(".rlint/house.hcl")});
        editor.notify("textDocument/didSave", json!({"textDocument": document}));
        assert_eq!(editor.problems(), problems);
    }
}
