//! An editor with a scratch repository and a running server.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::isolated;

pub(crate) const UNTYPED: &str = "variable \"zone\" {}\n";
pub(crate) const TYPED: &str = "--only=terraform_typed_variables";
pub(crate) const UNUSED: &str = "--only=terraform_unused_declarations";
pub(crate) const WRAPPED: &str = "--only=terraform_deprecated_interpolation";
pub(crate) const NONE: [&str; 0] = [];

/// Turns a server that hangs into a failed test.
const PATIENCE: Duration = Duration::from_mins(2);
/// More than the server escapes, as with VS Code.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.');

pub(crate) struct Editor {
    root: TempDir,
    pub server: Child,
    inbox: Receiver<Value>,
    version: i32,
    /// The last diagnostics of each file, by its name in the repository.
    shown: BTreeMap<String, Vec<Value>>,
    /// The server's requests and notifications so far.
    pub heard: Vec<Value>,
}

impl Editor {
    pub(crate) fn new(files: &[(&str, &str)], args: &[&str]) -> Self {
        let mut editor = Self::launch(files, args);
        editor.initialize(json!({
            "workspace": {"workspaceEdit": {"documentChanges": true}},
            "textDocument": action_literals(),
        }));
        editor
    }

    /// Starts the server, and sends it nothing.
    pub(crate) fn launch(files: &[(&str, &str)], args: &[&str]) -> Self {
        Self::launch_with(files, args, &[])
    }

    pub(crate) fn launch_with(
        files: &[(&str, &str)],
        args: &[&str],
        variables: &[(&str, &str)],
    ) -> Self {
        let root = isolated::folder();
        let mut server = command(&root)
            .arg("--langserver")
            .args(args)
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, inbox) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it))
        });
        let editor =
            Self { root, server, inbox, version: 0, shown: BTreeMap::new(), heard: Vec::new() };
        editor.write(".git/HEAD", "");
        for (name, text) in files {
            editor.write(name, text);
        }
        editor
    }

    /// Gives the server's capabilities.
    pub(crate) fn initialize(&mut self, capabilities: Value) -> Value {
        let mut response = self.request("initialize", json!({"capabilities": capabilities}));
        self.notify("initialized", json!({}));
        response["result"]["capabilities"].take()
    }

    /// rlint's command line, in the repository.
    pub(crate) fn command(&self) -> Command {
        command(&self.root)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        format!("file://{}", utf8_percent_encode(&self.uri_path(name), ESCAPED))
    }

    /// The path of its URI, with nothing escaped. A slash comes before a Windows drive too.
    pub(crate) fn uri_path(&self, name: &str) -> String {
        format!("/{}", files::path_text(&self.path(name)).trim_start_matches('/'))
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(bytes.as_ref()).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(notification(method, params));
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(frame(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})));
        self.response()
    }

    pub(crate) fn response(&mut self) -> Value {
        loop {
            if let Some(response) = self.receive() {
                return response;
            }
        }
    }

    /// Takes one message, and gives it if it is a response.
    pub(crate) fn receive(&mut self) -> Option<Value> {
        let message = self.inbox.recv_timeout(PATIENCE).expect("a message");
        if message["method"].is_null() {
            return Some(message);
        }
        if let Some(diagnostics) = message["params"]["diagnostics"].as_array() {
            let uri = percent_decode_str(message["params"]["uri"].as_str().unwrap());
            let root = format!("file://{}", self.uri_path(""));
            let name = uri.decode_utf8().unwrap().replacen(&root, "", 1);
            self.shown.insert(name, diagnostics.clone());
        }
        self.heard.push(message);
        None
    }

    pub(crate) fn open(&mut self, name: &str) {
        self.open_with(name, &self.read(name));
    }

    pub(crate) fn open_with(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "languageId": "terraform", "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// The message that replaces a buffer's text.
    pub(crate) fn change(&mut self, name: &str, text: &str) -> String {
        self.version += 1;
        let document = json!({"uri": self.uri(name), "version": self.version});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        notification("textDocument/didChange", params)
    }

    pub(crate) fn edit(&mut self, name: &str, text: &str) {
        let change = self.change(name, text);
        self.send(change);
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub(crate) fn report_change_on_disk(&mut self, name: &str) {
        let changes = json!({"changes": [{"uri": self.uri(name), "type": 2}]});
        self.notify("workspace/didChangeWatchedFiles", changes);
    }

    /// The server publishes all that is due before it answers any request.
    pub(crate) fn settle(&mut self) {
        self.request("$/settle", Value::Null);
    }

    pub(crate) fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.settle();
        self.shown.get(name).cloned().unwrap_or_default()
    }

    /// Every diagnostic, once the server has settled.
    pub(crate) fn problems(&mut self) -> Vec<String> {
        self.settle();
        self.problems_so_far()
    }

    /// Each as `file:line rule`, with lines from 0, no `terraform_` prefix, and `error` for no rule.
    pub(crate) fn problems_so_far(&self) -> Vec<String> {
        let all = self.shown.iter();
        all.flat_map(|(name, diagnostics)| {
            diagnostics.iter().map(move |it| {
                let rule = it["code"].as_str().unwrap_or("error");
                let line = &it["range"]["start"]["line"];
                format!("{name}:{line} {}", rule.trim_start_matches("terraform_"))
            })
        })
        .collect()
    }

    /// Closes the server's input, and gives its exit status and standard error.
    pub(crate) fn finish(mut self) -> (i32, String) {
        let status = self.server.wait().unwrap().code().unwrap();
        (status, std::io::read_to_string(self.server.stderr.take().unwrap()).unwrap())
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

/// The capability of an editor whose code actions can hold edits.
pub(crate) fn action_literals() -> Value {
    json!({"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}})
}

fn command(root: &TempDir) -> Command {
    let mut command = isolated::rlint(&root.path().join("home"));
    command.current_dir(root).env("AWS_EC2_METADATA_DISABLED", "true");
    command
}

pub(crate) fn frame(payload: impl ToString) -> String {
    let payload = payload.to_string();
    format!("Content-Length: {}\r\n\r\n{payload}", payload.len())
}

fn notification(method: &str, params: Value) -> String {
    frame(json!({"jsonrpc": "2.0", "method": method, "params": params}))
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let header = output.lines().next()?.unwrap();
    let length = header.strip_prefix("Content-Length: ").expect("only frames");
    let blank_line_and_payload = output.take(2 + length.parse::<u64>().unwrap());
    serde_json::from_reader(blank_line_and_payload).ok()
}

/// A range as start line, start character, end line and end character.
pub(crate) fn corners(range: &Value) -> [u64; 4] {
    let (start, end) = (&range["start"], &range["end"]);
    [&start["line"], &start["character"], &end["line"], &end["character"]]
        .map(|it| it.as_u64().unwrap())
}
