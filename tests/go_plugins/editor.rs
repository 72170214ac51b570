//! The language server.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::findings::report_sizes;
use crate::lab::{EMPTY_MODULE, Lab};
use crate::probe::Probe;

pub(crate) struct Editor {
    server: Child,
    answers: BufReader<ChildStdout>,
    uri: url::Url,
    version: u32,
}

impl Editor {
    pub(crate) fn start(lab: &Lab) -> Self {
        let mut command = lab.command(&["--langserver"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let uri = url::Url::from_file_path(lab.path("main.tf")).unwrap();
        let mut editor = Self { server, answers, uri, version: 0 };
        editor
            .send(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})).into());
        editor.notify("initialized", json!({}));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    /// The messages for `main.tf` once it has this text.
    pub(crate) fn type_in(&mut self, text: &str) -> Vec<String> {
        self.version += 1;
        let (uri, version) = (self.uri.as_str(), self.version);
        let document =
            json!({"uri": uri, "version": version, "languageId": "terraform", "text": text});
        let method = if version == 1 { "textDocument/didOpen" } else { "textDocument/didChange" };
        self.notify(method, json!({"textDocument": document, "contentChanges": [{"text": text}]}));
        loop {
            if let Message::Notification(it) = Message::read(&mut self.answers).unwrap().unwrap()
                && it.params["uri"] == self.uri.as_str()
            {
                let all = it.params["diagnostics"].as_array().unwrap().iter();
                return all.map(|it| it["message"].as_str().unwrap().into()).collect();
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}

#[test]
fn one_process_checks_each_unsaved_text() {
    let lab = Lab::new(Probe::new(report_sizes), EMPTY_MODULE);
    let mut editor = Editor::start(&lab);
    assert_eq!(editor.type_in("resource a b { size = 1 }"), ["\"1\""]);
    assert_eq!(editor.type_in("resource a b { size = 2 }"), ["\"2\""]);
    drop(editor);
    assert_eq!([lab.journal("starts").len(), lab.journal("shutdowns").len()], [1, 1]);
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_go_plugin_starts_the_async_runtime() {
    let mut lab = Lab::new(Probe::new(report_sizes), EMPTY_MODULE);
    let has_event_queue = |lab: &Lab| {
        let mut editor = Editor::start(lab);
        editor.type_in("resource a b { size = 1 }");
        let open = std::fs::read_dir(format!("/proc/{}/fd", editor.server.id())).unwrap();
        let mut targets = open.flatten().flat_map(|entry| entry.path().read_link());
        targets.any(|target| target.to_string_lossy().contains("eventpoll"))
    };
    assert!(has_event_queue(&lab));
    lab.write(".tflint.hcl", "plugin aws { enabled = true }\n");
    assert!(!has_event_queue(&lab));
}
