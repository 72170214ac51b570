//! The fields that the server uses of what editors send.
//!
//! The types of `lsp_types` refuse a whole message over any field that an editor spells its own way.

use lsp_types::{Position, Range};
use serde::Deserialize;

use super::document::{Change, Document};
use super::uri::Uri;

#[derive(Deserialize)]
pub(super) struct DocumentId {
    pub uri: Uri,
}

#[derive(Deserialize)]
pub(super) struct VersionedDocumentId {
    pub uri: Uri,
    pub version: Option<i64>,
}

/// Of `didSave` and `didClose`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentParams {
    pub text_document: DocumentId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OpenParams {
    pub text_document: Document,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ChangeParams {
    pub text_document: VersionedDocumentId,
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub(super) struct WatchedFilesParams {
    pub changes: Vec<DocumentId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HoverParams {
    pub text_document: DocumentId,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CodeActionParams {
    pub text_document: DocumentId,
    pub range: Range,
    #[serde(default)]
    pub context: CodeActionContext,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CodeActionContext {
    pub only: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct CommandParams<Arguments> {
    pub command: String,
    pub arguments: Arguments,
}
