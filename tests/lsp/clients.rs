//! What real editors send, and what they can show.

use serde_json::{Value, json};

use crate::editor::{Editor, TYPED, UNTYPED, WRAPPED, action_literals, corners, frame};

fn last_heard(editor: &Editor, method: &str) -> Value {
    let message = editor.heard.iter().rfind(|message| message["method"] == method);
    message.expect(method)["params"].clone()
}

#[test]
fn a_uri_with_raw_characters_is_taken_and_given_back() {
    // No name on Windows has a `|`.
    let folder = if cfg!(windows) { "[prd] é^{}" } else { "[prd] é^|{}" };
    let mut editor = Editor::launch(&[(&format!("{folder}/main.tf"), "")], &[TYPED]);
    let root = format!("file://{}", editor.uri_path(folder));
    let capabilities = json!({"textDocument": action_literals()});
    let folders = json!([{"uri": root, "name": ""}]);
    editor.request(
        "initialize",
        json!({"rootUri": root, "workspaceFolders": folders, "capabilities": capabilities}),
    );
    let uri = format!("{root}/main.tf");
    editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "text": UNTYPED}}));
    assert_eq!(editor.problems(), [format!("{folder}/main.tf:0 typed_variables")]);
    assert_eq!(last_heard(&editor, "textDocument/publishDiagnostics")["uri"], uri);
    assert!(
        editor.actions(&format!("{folder}/main.tf"), 0, None)[0]["edit"]["changes"][&uri]
            .is_array()
    );
}

#[test]
fn fields_that_the_server_does_not_need_may_hold_anything() {
    for params in [
        json!({"trace": "compact", "processId": "7", "rootUri": "", "capabilities": {}}),
        json!({"capabilities": [], "workspaceFolders": {}}),
        json!({"capabilities": {"general": [], "workspace": {"workspaceEdit": []}, "textDocument": {"hover": [], "rename": 1}}}),
    ] {
        let mut editor = Editor::launch(&[], &[TYPED, "--stdio", "--clientProcessId=7"]);
        assert_eq!(editor.request("initialize", params)["error"], Value::Null);
        editor.open_with("main.tf", "");
        let document = json!({"uri": editor.uri("main.tf"), "version": null});
        let changes = json!([{"text": UNTYPED, "range": null, "rangeLength": -1}]);
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
        assert_eq!(editor.problems(), ["main.tf:0 typed_variables"]);

        let cursor = json!({"line": 0, "character": 0});
        for context in
            [json!([]), json!({"diagnostics": [{"severity": "odd"}], "triggerKind": "x"})]
        {
            let range = json!({"start": cursor, "end": cursor});
            let params = json!({"textDocument": document, "range": range, "context": context});
            assert!(editor.request("textDocument/codeAction", params)["result"][0].is_object());
        }
    }
}

#[test]
fn text_that_is_not_unicode_is_linted_and_not_rewritten() {
    for (odd, units) in [(&br"\ud83d"[..], 1), (br"\uDE00\ud83d\ude00\\ud83d", 9), (b"\xe9", 1)] {
        let mut editor = Editor::new(&[], &[WRAPPED]);
        editor.open_with("main.tf", "");
        let change = editor.change("main.tf", "/* ODD */ locals { a = \"${b}\" }\n");
        let (before, after) = change.split_once("\r\n\r\n").unwrap().1.split_once("ODD").unwrap();
        let payload = [before.as_bytes(), odd, after.as_bytes()].concat();
        editor.send(
            [format!("Content-Length: {}\r\n\r\n", payload.len()).as_bytes(), &payload].concat(),
        );
        assert_eq!(corners(&editor.diagnostics("main.tf")[0]["range"])[1], 20 + units);
        let actions = editor.actions("main.tf", 0, None);
        assert!(actions[0]["title"].as_str().unwrap().starts_with("Ignore"), "{actions:?}");
    }
}

#[test]
fn hover_is_in_the_format_that_the_editor_prefers() {
    for formats in [&["plaintext"][..], &["plaintext", "markdown"], &["markdown", "plaintext"]] {
        let mut editor = Editor::launch(&[], &[TYPED]);
        editor.initialize(json!({"textDocument": {"hover": {"contentFormat": formats}}}));
        editor.open_with("main.tf", UNTYPED);
        let params = json!({"textDocument": {"uri": editor.uri("main.tf")}, "position": {"line": 0, "character": 0}});
        let contents = &editor.request("textDocument/hover", params)["result"]["contents"];
        assert_eq!(contents["kind"], formats[0]);
        let page = contents["value"].as_str().unwrap();
        assert!(page.contains("terraform_typed_variables\n"));
        assert_eq!([page.starts_with('#'), page.contains("```")], [formats[0] == "markdown"; 2]);
    }
}

#[test]
fn actions_are_commands_for_an_editor_without_literals() {
    let mut editor = Editor::launch(&[], &[WRAPPED]);
    let offer = editor.initialize(json!({"workspace": {"applyEdit": true}}));
    assert_eq!(offer["codeActionProvider"], true);
    editor.open_with("main.tf", "locals { a = \"${b}\" }\n");
    let command = editor.actions("main.tf", 0, None).remove(0);
    assert_eq!(command["command"], offer["executeCommandProvider"]["commands"][0]);
    assert_eq!(command["edit"], Value::Null);

    assert_eq!(editor.request("workspace/executeCommand", command.clone())["error"], Value::Null);
    let changes = &last_heard(&editor, "workspace/applyEdit")["edit"]["changes"];
    assert_eq!(changes[editor.uri("main.tf")][0]["newText"], "locals { a = b }\n");
    editor.send(frame(json!({"jsonrpc": "2.0", "id": 0, "result": {"applied": true}})));

    editor.edit("main.tf", "locals { a = b }\n");
    assert_eq!(editor.request("workspace/executeCommand", command)["error"]["code"], -32801);
}
