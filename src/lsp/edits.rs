//! How a code action's edit reaches the editor: within the action, or through a command.

use lsp_types::{CodeActionKind, Diagnostic, TextEdit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::capabilities::Client;
use super::uri::Uri;

/// Its one argument is a [`DocumentEdit`].
pub(super) const APPLY_COMMAND: &str = "rlint.applyEdit";

pub(super) struct CodeAction {
    pub title: String,
    pub kind: CodeActionKind,
    pub edit: DocumentEdit,
    /// What it resolves.
    pub diagnostic: Option<Diagnostic>,
    pub is_preferred: Option<bool>,
}

/// Edits for one version of a buffer.
#[derive(PartialEq, Eq, Deserialize, Serialize)]
pub(super) struct DocumentEdit {
    pub uri: Uri,
    pub version: Option<i64>,
    pub edits: Vec<TextEdit>,
}

impl CodeAction {
    pub(super) fn to_json(&self, client: &Client) -> Value {
        let Self { title, kind, edit, diagnostic, is_preferred } = self;
        if !client.takes_action_literals {
            return json!({"title": title, "command": APPLY_COMMAND, "arguments": [edit]});
        }
        let mut action =
            json!({"title": title, "kind": kind, "edit": edit.to_workspace_edit(client)});
        if let Some(diagnostic) = diagnostic {
            action["diagnostics"] = json!([diagnostic]);
        }
        if let Some(is_preferred) = *is_preferred {
            action["isPreferred"] = is_preferred.into();
        }
        action
    }
}

impl DocumentEdit {
    pub(super) fn to_workspace_edit(&self, client: &Client) -> Value {
        let Self { uri, version, edits } = self;
        if client.checks_versions {
            let document = json!({"uri": uri, "version": version});
            json!({"documentChanges": [{"textDocument": document, "edits": edits}]})
        } else {
            json!({"changes": {uri.as_str(): edits}})
        }
    }
}
