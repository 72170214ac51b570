//! What the editor and the server can do for each other.

use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{
    ClientCapabilities, CodeActionKind, CodeActionOptions, InitializeResult, ServerCapabilities,
    ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::json;

use super::actions::FIX_ALL;
use super::positions::Encoding;

/// Every file that can change a finding, but for those that functions such as `file` read.
const WATCHED: [&str; 5] = [
    "**/*.{tf,tofu,tfvars,hcl}",
    "**/*.{tf,tofu,tfvars,tftest,tofutest,tflint}.json",
    "**/rlint.toml",
    "**/.terraform/modules/modules.json",
    "**/.tflint.d/plugins/**",
];

pub struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    /// Whether an edit can name the version of the text that it is for.
    pub checks_versions: bool,
}

impl From<&ClientCapabilities> for Client {
    fn from(capabilities: &ClientCapabilities) -> Self {
        let (general, workspace) = (&capabilities.general, capabilities.workspace.as_ref());
        let mut encodings = general.iter().flat_map(|it| &it.position_encodings).flatten();
        let watches = workspace.and_then(|it| it.did_change_watched_files?.dynamic_registration);
        let versions = workspace.and_then(|it| it.workspace_edit.as_ref()?.document_changes);
        Self {
            encoding: encodings.find_map(Encoding::named).unwrap_or_default(),
            watches_files: watches == Some(true),
            checks_versions: versions == Some(true),
        }
    }
}

pub fn offer(client: &Client) -> InitializeResult {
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
    InitializeResult {
        capabilities: ServerCapabilities {
            position_encoding: Some(client.encoding.name()),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions.into()),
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
pub fn watch_request() -> Request {
    let registration = json!({
        "id": "files",
        "method": DidChangeWatchedFiles::METHOD,
        "registerOptions": {"watchers": WATCHED.map(|glob| json!({"globPattern": glob}))},
    });
    let params = json!({"registrations": [registration]});
    Request::new(0.into(), RegisterCapability::METHOD.into(), params)
}
