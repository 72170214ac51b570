//! Times a language server from an edit to its diagnostics.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;
use wait4::Wait4;

use super::measure::Cost;
use super::work::Work;

const EDITS: usize = 101;

/// Edits of the largest file of a module. Each adds an unused local of a new name, which the
/// diagnostics must report, so `terraform_unused_declarations` must be on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Session {
    /// What the file ends with in every edit, before that local.
    pub(super) added_text: &'static str,
    /// After each edit, the editor also waits for the code actions of the local.
    pub(super) asks_for_actions: bool,
}

impl Session {
    /// The median time from sending an edit to having read the answers, and the whole session's
    /// CPU time.
    pub(super) fn run(self, rlint: &Path, module: &Path, work: &Work) -> anyhow::Result<Cost> {
        let path = largest_file(&module.canonicalize()?)?;
        let text = fs::read_to_string(&path)? + self.added_text;
        let uri = Url::from_file_path(&path).ok().context("not an absolute path")?;
        let mut server = Command::new(rlint)
            .arg("--langserver")
            .args(&work.arguments)
            .current_dir(module)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", rlint.display()))?;
        let mut editor = Editor {
            to_server: server.stdin.take().context("no standard input")?,
            from_server: BufReader::new(server.stdout.take().context("no standard output")?),
        };

        editor.request("initialize", json!({"capabilities": {}}))?;
        editor.notify("initialized", json!({}))?;
        let document =
            json!({"uri": uri.as_str(), "languageId": "terraform", "version": 0, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}))?;
        editor.diagnostics(0)?;

        let times = (1..=EDITS).map(|version| self.edit(&mut editor, &uri, &text, version, work));
        let mut times = times.collect::<anyhow::Result<Vec<_>>>()?;

        editor.request("shutdown", Value::Null)?;
        editor.notify("exit", Value::Null)?;
        let used = server.wait4()?;
        ensure!(used.status.success(), "the server failed");
        times.sort();
        let cpu_time = used.rusage.utime + used.rusage.stime;
        Ok(Cost { time: times[EDITS / 2], cpu_time, memory: 0 })
    }

    /// An answer that did not take the work must not pass for a fast one, so each is checked.
    fn edit(
        self,
        editor: &mut Editor,
        uri: &Url,
        text: &str,
        version: usize,
        work: &Work,
    ) -> anyhow::Result<Duration> {
        let name = format!("benchmark_edit_{version}");
        let edit = json!({
            "textDocument": {"uri": uri.as_str(), "version": version},
            "contentChanges": [{"text": format!("{text}\nlocals {{\n  {name} = 1\n}}\n")}],
        });
        let cursor = json!({"line": text.matches('\n').count() + 2, "character": 2});
        let at_local = json!({
            "textDocument": {"uri": uri.as_str()},
            "range": {"start": cursor, "end": cursor},
            "context": {"diagnostics": []},
        });

        let started = Instant::now();
        editor.notify("textDocument/didChange", edit)?;
        let diagnostics = editor.diagnostics(version)?;
        let actions = if self.asks_for_actions {
            Some(editor.request("textDocument/codeAction", at_local)?)
        } else {
            None
        };
        let time = started.elapsed();

        let diagnostics = diagnostics.to_string();
        ensure!(diagnostics.contains(&name), "the server missed the unused `{name}`");
        work.check_report(&diagnostics)?;
        if let Some(actions) = actions {
            ensure!(actions.to_string().contains(&name), "no action removes the unused `{name}`");
        }
        Ok(time)
    }
}

fn largest_file(module: &Path) -> anyhow::Result<PathBuf> {
    let paths = fs::read_dir(module)?.flatten().map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "tf"))
        .max_by_key(|path| path.metadata().map_or(0, |it| it.len()))
        .with_context(|| format!("no .tf file in {}", module.display()))
}

struct Editor {
    to_server: ChildStdin,
    from_server: BufReader<ChildStdout>,
}

impl Editor {
    fn notify(&mut self, method: &str, params: Value) -> anyhow::Result<()> {
        let message = Message::from(Notification::new(method.into(), params));
        Ok(message.write(&mut self.to_server)?)
    }

    fn request(&mut self, method: &str, params: Value) -> anyhow::Result<Value> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.to_server)?;
        loop {
            if let Message::Response(response) = self.receive()? {
                match response.response_result {
                    Ok(result) => return Ok(result),
                    Err(error) => bail!("`{method}` failed: {}", error.message),
                }
            }
        }
    }

    /// Only the one open file has a version.
    fn diagnostics(&mut self, version: usize) -> anyhow::Result<Value> {
        loop {
            if let Message::Notification(Notification { mut params, .. }) = self.receive()?
                && params["version"] == version
            {
                return Ok(params["diagnostics"].take());
            }
        }
    }

    fn receive(&mut self) -> anyhow::Result<Message> {
        Message::read(&mut self.from_server)?.context("the server left")
    }
}
