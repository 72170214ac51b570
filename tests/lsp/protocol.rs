use serde_json::{Value, json};

use crate::editor::{Editor, TYPED, UNTYPED, frame};

fn error_code(response: Value) -> i64 {
    response["error"]["code"].as_i64().expect("an error")
}

#[test]
fn a_session_from_start_to_end() {
    let mut editor = Editor::launch(&[], &[]);
    assert_eq!(error_code(editor.request("shutdown", Value::Null)), -32002);
    assert_eq!(error_code(editor.request("initialize", json!(7))), -32602);
    assert_eq!(editor.initialize(json!({}))["hoverProvider"], true);
    assert_eq!(error_code(editor.request("initialize", json!({"capabilities": {}}))), -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(error_code(editor.request("textDocument/hover", json!({}))), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.finish(), (0, String::new()));
}

#[test]
fn leaving_without_shutdown_is_a_failure() {
    for last_words in ["", &frame(json!({"jsonrpc": "2.0", "method": "exit"}))] {
        let mut editor = Editor::new(&[], &[]);
        editor.send(last_words);
        let (status, stderr) = editor.finish();
        assert!(status == 1 && stderr.contains("without `shutdown`"), "{stderr}");
    }
}

#[test]
fn the_session_outlives_malformed_messages() {
    let mut editor = Editor::new(&[("main.tf", UNTYPED)], &[TYPED]);
    for (payload, code) in
        [("{\"id\": ", -32700), ("", -32700), (&"[".repeat(10_000), -32700), ("{}", -32600)]
    {
        editor.send(frame(payload));
        assert_eq!(error_code(editor.response()), code);
    }
    editor.send(b"Content-Length: 3\r\n\r\n\"\xff\"");
    assert_eq!(error_code(editor.response()), -32700);
    assert_eq!(error_code(editor.request("textDocument/rename", json!({}))), -32601);
    assert_eq!(error_code(editor.request("textDocument/hover", json!([]))), -32602);

    editor.notify("textDocument/didOpen", json!({"textDocument": "hunter2"}));
    editor.notify("$/cancelRequest", json!({"id": 9}));
    editor.edit("never_opened.tf", UNTYPED);
    editor.close("never_opened.tf");
    editor.open("main.tf");
    assert_eq!(editor.problems(), ["main.tf:0 typed_variables"]);
    let logged = editor.heard[0].to_string();
    assert!(logged.contains("didOpen") && !logged.contains("hunter2"), "{logged}");
}

#[test]
fn other_headers_are_skipped() {
    let mut editor = Editor::new(&[], &[]);
    editor.send("Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n");
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
}

#[test]
fn a_frame_without_a_usable_length_ends_the_session() {
    for (bytes, cause) in [
        ("hello\n", "Content-Length"),
        ("Content-Length: -1\r\n\r\n", "Content-Length"),
        (&"x".repeat(5000), "Content-Length"),
        ("Content-Length: 4000000000\r\n\r\n", "128 MiB"),
    ] {
        let mut editor = Editor::new(&[], &[]);
        editor.send(bytes);
        let (status, stderr) = editor.finish();
        assert!(status == 1 && stderr.contains(cause), "{stderr}");
    }
}
