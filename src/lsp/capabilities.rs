//! What the editor and the server can do for each other.

use std::io;

use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{
    CodeActionKind, CodeActionOptions, ExecuteCommandOptions, InitializeResult, MarkupKind,
    ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::{Value, json};

use super::actions::FIX_ALL;
use super::edits::APPLY_COMMAND;
use super::positions::Encoding;
use super::transport;

/// Every file that can change a finding, but for those that functions such as `file` read.
const WATCHED: [&str; 5] = [
    "**/*.{tf,tofu,tfvars,hcl}",
    "**/*.{tf,tofu,tfvars,tftest,tofutest,tflint}.json",
    "**/rlint.toml",
    "**/.terraform/modules/modules.json",
    "**/.tflint.d/plugins/**",
];

pub(super) struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    /// Whether an edit can name the version of the text that it is for.
    pub checks_versions: bool,
    /// Whether a code action can hold its edit. Otherwise it must be a command.
    pub takes_action_literals: bool,
    pub hover_format: MarkupKind,
}

impl Client {
    /// A capability of the wrong type is absent: editors in Lua send `[]` for an empty object.
    pub(super) fn new(capabilities: &Value) -> Self {
        let (workspace, document) = (&capabilities["workspace"], &capabilities["textDocument"]);
        let mut encodings = names(&capabilities["general"]["positionEncodings"]);
        let hover_format = names(&document["hover"]["contentFormat"]).find_map(|name| match name {
            "markdown" => Some(MarkupKind::Markdown),
            "plaintext" => Some(MarkupKind::PlainText),
            _ => None,
        });
        let literals = &document["codeAction"]["codeActionLiteralSupport"];
        Self {
            encoding: encodings.find_map(Encoding::named).unwrap_or_default(),
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            checks_versions: workspace["workspaceEdit"]["documentChanges"] == true,
            takes_action_literals: literals.is_object() || literals.is_array(),
            hover_format: hover_format.unwrap_or(MarkupKind::Markdown),
        }
    }
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub(super) fn offer(client: &Client) -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        // Whole texts cannot drift from the buffer, so a fix cannot land in the wrong place.
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL]),
        ..Default::default()
    };
    let commands =
        ExecuteCommandOptions { commands: vec![APPLY_COMMAND.into()], ..Default::default() };
    let (actions, commands) = if client.takes_action_literals {
        (actions.into(), None)
    } else {
        (true.into(), Some(commands))
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            position_encoding: Some(client.encoding.name()),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions),
            execute_command_provider: commands,
            hover_provider: Some(true.into()),
            ..Default::default()
        },
        server_info: Some(ServerInfo {
            name: "rlint".into(),
            version: Some(crate::VERSION.into()),
        }),
    }
}

/// Asks the editor to report changes on disk.
pub(super) fn watch_files() -> io::Result<()> {
    watch("files", &WATCHED)
}

/// A baseline may have any name.
pub(super) fn watch_baseline(name: &str) -> io::Result<()> {
    let pattern = format!("**/{}", name.replace(['[', ']', '{', '}', '*'], "?"));
    watch(&format!("baseline {name}"), &[&pattern])
}

fn watch(id: &str, globs: &[&str]) -> io::Result<()> {
    let watchers: Vec<_> = globs.iter().map(|glob| json!({"globPattern": glob})).collect();
    let registration = json!({
        "id": id,
        "method": DidChangeWatchedFiles::METHOD,
        "registerOptions": {"watchers": watchers},
    });
    let params = json!({"registrations": [registration]});
    transport::request(RegisterCapability::METHOD, params)
}
