use serde_json::json;

use crate::editor::{Editor, NONE, TYPED, UNTYPED, UNUSED, WRAPPED, corners};

#[test]
fn a_finding_follows_the_buffer_and_not_the_disk() {
    let mut editor = Editor::new(&[("main.tf", UNTYPED)], &[TYPED]);
    editor.open("main.tf");
    let [diagnostic] = &editor.diagnostics("main.tf")[..] else { panic!("not one diagnostic") };
    assert_eq!(corners(&diagnostic["range"]), [0, 0, 0, 15]);
    assert_eq!((&diagnostic["severity"], &diagnostic["source"]), (&json!(2), &json!("rlint")));

    editor.edit("main.tf", &format!("\n\n{UNTYPED}"));
    assert_eq!(editor.problems(), ["main.tf:2 typed_variables"]);
    editor.edit("main.tf", "variable \"zone\" { type = string }\n");
    assert_eq!(editor.problems(), NONE);
    assert_eq!(editor.read("main.tf"), UNTYPED);
}

#[test]
fn characters_are_counted_in_the_editors_first_known_encoding() {
    let text = "locals { a = [\"e\u{301}😀日\", \"${var.b}\"] }\n";
    for (offered, chosen, start) in [
        (json!(null), "utf-16", 23),
        (json!(["utf-8", "utf-16"]), "utf-8", 28),
        (json!(["utf-7", "utf-32", "utf-8"]), "utf-32", 22),
    ] {
        let mut editor = Editor::launch(&[("main.tf", text)], &[WRAPPED]);
        let capabilities = editor.initialize(json!({"general": {"positionEncodings": offered}}));
        assert_eq!(capabilities["positionEncoding"], chosen);
        editor.open("main.tf");
        assert_eq!(corners(&editor.diagnostics("main.tf")[0]["range"]), [0, start, 0, start + 10]);
    }
}

#[test]
fn a_bom_counts_only_if_the_editor_shows_it() {
    let text = "\u{feff}variable \"a\" {}\r\n\r\nvariable \"b\" {}";
    let mut editor = Editor::new(&[("closed.tf", text)], &[TYPED]);
    editor.open_with("open.tf", &text.replace("\"a", "\"c").replace("\"b", "\"d"));
    for (name, start) in [("closed.tf", 0), ("open.tf", 1)] {
        let ranges: Vec<_> =
            editor.diagnostics(name).iter().map(|it| corners(&it["range"])).collect();
        assert_eq!(ranges, [[0, start, 0, start + 12], [2, 0, 2, 12]]);
    }
}

#[test]
fn paths_may_hold_any_character() {
    let folder = "my 環境/[é] 100% #1+^";
    let (open, closed) = (format!("{folder}/a b.tf"), format!("{folder}/ж.tf"));
    let mut editor = Editor::new(&[(&open, UNTYPED), (&closed, "variable \"b\" {}")], &[TYPED]);
    editor.open(&open);
    assert_eq!(editor.problems(), [&open, &closed].map(|name| format!("{name}:0 typed_variables")));
    assert_eq!(editor.heard[0]["params"]["uri"], editor.uri(&open));
}

#[test]
fn a_new_file_in_a_new_folder_has_the_config_above_it() {
    let config = "config { disabled_by_default = true }\nrule \"terraform_comment_syntax\" { enabled = true }";
    let mut editor = Editor::new(&[(".tflint.hcl", config)], &[]);
    editor.open_with("not/yet/main.tf", "// soon\n");
    assert_eq!(editor.problems(), ["not/yet/main.tf:0 comment_syntax"]);
    assert!(!editor.path("not").exists());
}

#[test]
fn other_buffers_are_left_alone() {
    let mut editor = Editor::new(&[("main.tf", "")], &[TYPED]);
    editor.open("main.tf");
    editor.open_with("notes.md", UNTYPED);
    for uri in ["untitled:Untitled-1".into(), editor.uri("main.tf").replace("file:", "git:")] {
        let document =
            json!({"uri": uri, "languageId": "terraform", "version": 1, "text": UNTYPED});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    }
    assert_eq!(editor.problems(), NONE);
}

#[test]
fn a_syntax_error_keeps_the_other_findings_and_makes_nothing_unused() {
    let mut editor = Editor::new(&[], &[TYPED, UNUSED]);
    editor.open_with("main.tf", &format!("{UNTYPED}output \"a\" {{\n  value = var.\n}}\n"));
    assert_eq!(editor.problems(), ["main.tf:2 error", "main.tf:0 typed_variables"]);
}

#[test]
fn a_saved_file_in_latin_1_has_its_findings_in_place() {
    let mut editor = Editor::new(&[("b.tf", "")], &[TYPED]);
    editor.write("a.tf", b"# caf\xe9\nvariable \"a\" {}\n");
    editor.open("b.tf");
    assert_eq!(editor.problems(), ["a.tf:1 typed_variables"]);
}

#[cfg(unix)]
#[test]
fn what_has_no_readable_file_is_shown_at_the_top() {
    let mut editor =
        Editor::new(&[("a.tf", ""), ("b.tf", "")], &["--only=terraform_required_version"]);
    editor.open("b.tf");
    assert_eq!(editor.problems(), ["b.tf:0 required_version"]);

    std::fs::remove_file(editor.path("a.tf")).unwrap();
    std::os::unix::fs::symlink("absent", editor.path("a.tf")).unwrap();
    editor.report_change_on_disk("a.tf");
    let message = editor.diagnostics("b.tf")[0]["message"].to_string();
    assert!(message.contains("Cannot read a.tf"), "{message}");
}

#[test]
fn a_change_to_a_range_is_applied() {
    let mut editor = Editor::new(&[], &[TYPED]);
    editor.open_with("main.tf", "/* 😀 */ variable \"a\" { type = bool }\n");
    let range = json!({"start": {"line": 0, "character": 23}, "end": {"line": 0, "character": 36}});
    let document = json!({"uri": editor.uri("main.tf"), "version": 1});
    let params =
        json!({"textDocument": document, "contentChanges": [{"range": range, "text": ""}]});
    editor.notify("textDocument/didChange", params);
    assert_eq!(editor.problems(), ["main.tf:0 typed_variables"]);
}

#[test]
fn a_burst_of_edits_is_not_linted_one_by_one() {
    let large: String = (0..2000).map(|n| format!("output \"o{n}\" {{ value = {n} }}\n")).collect();
    let mut editor = Editor::new(&[("outputs.tf", &large)], &[TYPED]);
    editor.open_with("main.tf", "");
    let burst: String =
        (1..=100).map(|n| editor.change("main.tf", &("\n".repeat(n) + UNTYPED))).collect();
    editor.send(burst);
    assert_eq!(editor.problems(), ["main.tf:100 typed_variables"]);
    assert_eq!(editor.heard.last().unwrap()["params"]["version"], 100);
    assert!(editor.heard.len() < 10, "{} answers", editor.heard.len());
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat() {
    let mut editor = Editor::new(&[], &[TYPED]);
    let text = format!("{UNTYPED}# {}\n", "x".repeat(100_000));
    let mut resident_after = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            let name = format!("module{round}/main.tf");
            editor.open_with(&name, &text);
            assert_eq!(editor.problems().len(), 1);
            editor.close(&name);
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", editor.server.id()));
        let status = status.unwrap();
        let mut words = status.split_whitespace().skip_while(|word| *word != "VmRSS:");
        words.nth(1).unwrap().parse::<u64>().unwrap()
    };
    // Keeping one copy of each text would add 20,000 kB.
    let (early, late) = (resident_after(0..40), resident_after(40..240));
    assert!(late < early + 8_000, "from {early} kB to {late} kB");
}
