//! The fields that the server uses of what editors send.
//!
//! The types of `lsp_types` refuse a whole message over any field that an editor spells its own way.

use lsp_types::{Position, Range};
use serde::Deserialize;

use super::document::{Change, Document};
use super::uri::Uri;

#[derive(Deserialize)]
pub struct DocumentId {
    pub uri: Uri,
}

#[derive(Deserialize)]
pub struct VersionedDocumentId {
    pub uri: Uri,
    pub version: Option<i64>,
}

/// Of `didSave` and `didClose`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: DocumentId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenParams {
    pub text_document: Document,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangeParams {
    pub text_document: VersionedDocumentId,
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct WatchedFilesParams {
    pub changes: Vec<DocumentId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HoverParams {
    pub text_document: DocumentId,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeActionParams {
    pub text_document: DocumentId,
    pub range: Range,
    #[serde(default)]
    pub context: CodeActionContext,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CodeActionContext {
    pub only: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct CommandParams<Arguments> {
    pub command: String,
    pub arguments: Arguments,
}
