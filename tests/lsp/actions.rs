use serde_json::{Value, json};

use crate::editor::{Editor, NONE, TYPED, UNTYPED, UNUSED, WRAPPED, action_literals, corners};

const ON_LINE: &str = "on this line";
const IN_FILE: &str = "in this file";

impl Editor {
    pub(crate) fn actions(&mut self, name: &str, line: u32, only: Option<&str>) -> Vec<Value> {
        let cursor = json!({"line": line, "character": 0});
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "range": {"start": cursor, "end": cursor},
            "context": {"diagnostics": [], "only": only.map(|kind| [kind])},
        });
        let mut response = self.request("textDocument/codeAction", params);
        serde_json::from_value(response["result"].take()).unwrap()
    }

    fn action(&mut self, name: &str, line: u32, title: &str) -> Option<Value> {
        let mut actions = self.actions(name, line, None).into_iter();
        actions.find(|it| it["title"].as_str().unwrap().contains(title))
    }

    fn hover(&mut self, line: u32, character: u32) -> Option<String> {
        let position = json!({"line": line, "character": character});
        let params = json!({"textDocument": {"uri": self.uri("main.tf")}, "position": position});
        let response = self.request("textDocument/hover", params);
        assert_eq!(response["error"], Value::Null);
        response["result"]["contents"]["value"].as_str().map(String::from)
    }
}

fn apply(text: &str, action: &Value) -> String {
    let offset = |line, character| {
        let lines = text.split_inclusive('\n').take(line as usize);
        lines.map(|it| it.encode_utf16().count()).sum::<usize>() + character as usize
    };
    let mut units: Vec<_> = text.encode_utf16().collect();
    let edits = action["edit"]["documentChanges"][0]["edits"].as_array();
    for edit in edits.unwrap().iter().rev() {
        let [line, character, end_line, end_character] = corners(&edit["range"]);
        let new = edit["newText"].as_str().unwrap().encode_utf16();
        units.splice(offset(line, character)..offset(end_line, end_character), new);
    }
    String::from_utf16(&units).unwrap()
}

/// The text after the action with `title` on `line`, which must leave no problem.
#[track_caller]
fn resolve(text: &str, args: &[&str], line: u32, title: &str) -> String {
    let mut editor = Editor::new(&[], args);
    editor.open_with("main.tf", text);
    let result = apply(text, &editor.action("main.tf", line, title).expect("the action"));
    editor.edit("main.tf", &result);
    assert_eq!(editor.problems(), NONE, "{result}");
    result
}

#[test]
fn a_quick_fix_keeps_bom_line_ends_and_script() {
    let text = "\u{feff}locals {\r\n  a = [\"😀\", \"${var.b}\"]\r\n}";
    assert_eq!(resolve(text, &[WRAPPED], 1, "Fix"), text.replace("\"${var.b}\"", "var.b"));
    let text = "locals { a = [\"😀\", \"${var.b}\"] }";
    assert_eq!(resolve(text, &[WRAPPED], 0, "Fix"), "locals { a = [\"😀\", var.b] }");
}

#[test]
fn only_a_safe_fix_is_preferred() {
    let mut editor = Editor::new(&[], &[UNUSED]);
    editor.open_with("main.tf", &format!("{UNTYPED}locals {{\n  a = 1\n}}\n"));
    assert_eq!(editor.action("main.tf", 0, "Unsafe fix").unwrap()["isPreferred"], false);
    assert_eq!(editor.action("main.tf", 2, "Fix").unwrap()["isPreferred"], true);
    assert_eq!(editor.action("main.tf", 1, ""), None);
}

#[test]
fn an_edit_names_its_version_if_the_editor_checks_it() {
    let mut editor = Editor::new(&[], &[TYPED]);
    editor.open_with("main.tf", "");
    editor.edit("main.tf", UNTYPED);
    let action = editor.action("main.tf", 0, ON_LINE).unwrap();
    assert_eq!(action["edit"]["documentChanges"][0]["textDocument"]["version"], 1);

    let mut editor = Editor::launch(&[], &[TYPED]);
    editor.initialize(json!({"textDocument": action_literals()}));
    editor.open_with("main.tf", UNTYPED);
    let action = editor.action("main.tf", 0, ON_LINE).unwrap();
    assert_eq!(corners(&action["edit"]["changes"][editor.uri("main.tf")][0]["range"]), [0; 4]);
}

#[test]
fn fix_all_gives_what_the_command_line_gives() {
    let text = "// é\r\nvariable \"kept\" {}\r\n\r\nlocals {\r\n  long_unused = local.second\r\n  second      = 1\r\n  \
                used        = \"${lookup(\"${var.map}\", \"a\")}\"\r\n}\r\n\r\noutput \"a\" {\r\n  value = local.used\r\n}\r\n";
    let rules =
        [UNUSED, WRAPPED, "--only=terraform_comment_syntax", "--only=terraform_deprecated_lookup"];
    let mut editor = Editor::new(&[("main.tf", text)], &rules);
    editor.open("main.tf");
    let [action] = &editor.actions("main.tf", 0, Some("source.fixAll"))[..] else {
        panic!("not one action")
    };
    let fixed = apply(text, action);
    assert!(fixed.contains("\r\n  used = var.map[\"a\"]\r\n") && fixed.contains("kept"), "{fixed}");

    editor.command().args(rules).args(["--fix", "main.tf"]).output().unwrap();
    assert_eq!(fixed, editor.read("main.tf"));
    editor.edit("main.tf", &fixed);
    assert_eq!(editor.actions("main.tf", 0, Some("source")).len(), 0);
}

#[test]
fn what_the_command_line_would_not_write_has_no_fix() {
    let wrapped = "locals { a = \"${var.b}\" }\n";
    let mut editor = Editor::new(&[], &[WRAPPED, UNUSED]);
    for (name, text) in [
        ("broken/main.tf", &*format!("{wrapped}locals {{ b = }}\n")),
        ("json/main.tf.json", "{\"locals\": {\"a\": 1}}"),
        (".terraform/modules/vpc/main.tf", wrapped),
    ] {
        editor.write(name, text);
        editor.open(name);
        assert!(editor.diagnostics(name).iter().any(|it| it["code"].is_string()), "{name}");
        assert_eq!(editor.action(name, 0, "Fix"), None, "{name}");
        assert_eq!(editor.actions(name, 0, Some("source")).len(), 0, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_shared_file_loses_no_declaration() {
    let mut editor =
        Editor::new(&[("a/shared.tf", "locals { a = 1 }\n"), ("b/main.tf", "")], &[UNUSED]);
    std::os::unix::fs::symlink("../a/shared.tf", editor.path("b/shared.tf")).unwrap();
    editor.open("a/shared.tf");
    assert!(editor.action("a/shared.tf", 0, ON_LINE).is_some());
    assert_eq!(editor.action("a/shared.tf", 0, "Fix"), None);
}

#[test]
fn ignoring_adds_a_comment_and_realigns() {
    assert_eq!(
        resolve("locals {\r\n  a    = 1\r\n  long = \"${var.b}\"\r\n}\r\n", &[WRAPPED], 2, ON_LINE),
        "locals {\r\n  a = 1\r\n  # tflint-ignore: terraform_deprecated_interpolation\r\n  long = \"${var.b}\"\r\n}\r\n"
    );
    for (title, marker) in [(ON_LINE, "tflint-ignore"), (IN_FILE, "tflint-ignore-file")] {
        assert_eq!(
            resolve(&format!("\u{feff}{UNTYPED}"), &[TYPED], 0, title),
            format!("\u{feff}# {marker}: terraform_typed_variables\n{UNTYPED}")
        );
    }
}

#[test]
fn ignoring_extends_the_comment_that_is_there() {
    for (title, marker) in [(ON_LINE, "tflint-ignore"), (IN_FILE, "tflint-ignore-file")] {
        let text = format!("# {marker}: terraform_unused_declarations # why\n{UNTYPED}");
        let wanted = text.replace(": ", ": terraform_typed_variables, ");
        assert_eq!(resolve(&text, &[TYPED, UNUSED], 1, title), wanted);
    }
}

#[test]
fn no_comment_is_put_into_a_heredoc() {
    let mut editor = Editor::new(&[], &["--only=terraform_deprecated_lookup"]);
    editor.open_with("main.tf", "locals {\n  a = <<END\nx ${lookup(var.a, \"b\")}\nEND\n}\n");
    assert_eq!(editor.action("main.tf", 2, ON_LINE), None);
    assert!(editor.action("main.tf", 2, IN_FILE).is_some());
}

#[test]
fn a_rule_that_cannot_be_ignored_is_not_offered_to_be() {
    let config = "rule \"terraform_typed_variables\" {\n  enabled = true\n  ignorable = false\n}\n";
    let mut editor = Editor::new(&[(".tflint.hcl", config)], &[TYPED]);
    editor.open_with("main.tf", UNTYPED);
    assert_eq!(editor.problems(), ["main.tf:0 typed_variables"]);
    assert_eq!(editor.action("main.tf", 0, "Ignore"), None);
}

#[test]
fn hover_explains_findings_and_rule_names() {
    let mut editor =
        Editor::new(&[], &[TYPED, "--enable-plugin=aws", "--only=aws_instance_invalid_type"]);
    let instance = "resource \"aws_instance\" \"a\" { instance_type = \"t2.huge\" }";
    editor.open_with(
        "main.tf",
        &format!("{UNTYPED}# é tflint-ignore: terraform_comment_syntax\n{instance}\n"),
    );
    for (line, character, rule) in [
        (0, 3, "terraform_typed_variables"),
        (1, 25, "terraform_comment_syntax"),
        (2, 50, "aws_instance_invalid_type"),
    ] {
        assert!(editor.hover(line, character).unwrap().starts_with(&format!("# {rule}\n")));
    }
    assert_eq!(editor.hover(2, 12), None);
    assert_eq!(editor.hover(u32::MAX, u32::MAX), None);
}

#[cfg(unix)]
#[test]
fn a_file_outside_the_repository_is_neither_quoted_nor_fixed() {
    let text = "locals { a = { Canary47 = 1, Canary47 = 2 } } // b\n";
    let rules = ["--only=terraform_map_duplicate_keys", "--only=terraform_comment_syntax"];
    for (target, is_inside) in [("kept", true), (".git/kept", false)] {
        let mut editor = Editor::new(&[(target, text)], &rules);
        std::os::unix::fs::symlink(target, editor.path("main.tf")).unwrap();
        editor.open("main.tf");
        let diagnostics = editor.diagnostics("main.tf");
        assert_eq!(diagnostics.len(), 2);
        assert_eq!(json!(diagnostics).to_string().contains("Canary47"), is_inside);
        assert_eq!(editor.action("main.tf", 0, "Fix: ").is_some(), is_inside);
        assert_eq!(editor.actions("main.tf", 0, Some("source")).len(), usize::from(is_inside));
    }
}

#[test]
fn fix_all_has_the_command_lines_limit_on_passes() {
    for (length, is_fixed) in [(100, true), (300, false)] {
        let chain: String =
            (0..length).map(|at| format!("  a{at} = local.a{}\n", at + 1)).collect();
        let text = format!("locals {{\n{chain}  a{length} = 1\n}}\n");
        let mut editor = Editor::new(&[("main.tf", &text)], &[UNUSED]);
        editor.open("main.tf");
        let actions = editor.actions("main.tf", 0, Some("source.fixAll"));
        editor.command().args([UNUSED, "--fix"]).output().unwrap();
        assert_eq!(editor.read("main.tf") != text, is_fixed);
        assert_eq!(
            actions.first().map_or(text.clone(), |it| apply(&text, it)),
            editor.read("main.tf")
        );
    }
}
