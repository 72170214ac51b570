//! Times a language server from an edit to its diagnostics.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;
use wait4::Wait4;

use super::measure::Cost;

const EDITS: usize = 101;

/// The median time from sending an edit of the largest file in `module` to having read the
/// diagnostics for it, and the whole session's CPU time. Each edit adds an unused local of a new
/// name, which they must report, so `arguments` must leave `terraform_unused_declarations` on.
pub(super) fn session(rlint: &Path, module: &Path, arguments: &[String]) -> anyhow::Result<Cost> {
    let path = largest_file(&module.canonicalize()?)?;
    let text = fs::read_to_string(&path)?;
    let uri = Url::from_file_path(&path).ok().context("not an absolute path")?;
    let mut server = Command::new(rlint)
        .arg("--langserver")
        .args(arguments)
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

    let mut times = Vec::new();
    for version in 1..=EDITS {
        let name = format!("benchmark_edit_{version}");
        let edit = json!({
            "textDocument": {"uri": uri.as_str(), "version": version},
            "contentChanges": [{"text": format!("{text}\nlocals {{\n  {name} = 1\n}}\n")}],
        });
        let started = Instant::now();
        editor.notify("textDocument/didChange", edit)?;
        let diagnostics = editor.diagnostics(version)?;
        times.push(started.elapsed());
        // An answer that did not take the work must not pass for a fast one.
        ensure!(diagnostics.to_string().contains(&name), "the server missed the unused `{name}`");
    }

    editor.request("shutdown", Value::Null)?;
    editor.notify("exit", Value::Null)?;
    let used = server.wait4()?;
    ensure!(used.status.success(), "the server failed");
    times.sort();
    Ok(Cost { time: times[EDITS / 2], cpu_time: used.rusage.utime + used.rusage.stime, memory: 0 })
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

    fn request(&mut self, method: &str, params: Value) -> anyhow::Result<()> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.to_server)?;
        loop {
            if let Message::Response(response) = self.receive()? {
                match response.response_result {
                    Ok(_) => return Ok(()),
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
