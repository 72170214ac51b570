//! What the editor has open, and which modules are due to be linted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, mem};

use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, InitializeParams, TextDocumentItem, Uri,
};

use super::analysis::Analysis;
use super::capabilities::Client;
use super::document::{Document, module_of};
use super::publisher::{Analyses, Publisher};
use super::uri;
use super::workspace::Workspace;
use crate::engine::Options;
use crate::report::Error;

/// Edits that follow each other this closely are a burst, of which only the last is linted.
const BURST_GAP: Duration = Duration::from_millis(1);
/// The quiet after which the modules that were not edited are linted too. Any of them may read the
/// edited file, through a call or a `varfile`.
const PAUSE: Duration = Duration::from_millis(150);

pub struct Session {
    pub client: Client,
    pub workspace: Workspace,
    analyses: Analyses,
    publisher: Publisher,
    /// Modules to lint after a [`BURST_GAP`].
    urgent: BTreeSet<PathBuf>,
    /// Modules to lint after a [`PAUSE`].
    doubtful: BTreeSet<PathBuf>,
}

impl Session {
    pub fn new(mut options: Options, params: &InitializeParams) -> Result<Self, Error> {
        let root = params.workspace_folders.iter().flatten().next();
        let root = root.and_then(|folder| uri::to_path(&folder.uri));
        if let Some(root) = root.filter(|root| root.is_dir() && options.folder == *"") {
            options.folder = root;
        }
        Ok(Self {
            client: Client::from(&params.capabilities),
            workspace: Workspace::new(options)?,
            analyses: Analyses::new(),
            publisher: Publisher::default(),
            urgent: BTreeSet::new(),
            doubtful: BTreeSet::new(),
        })
    }

    /// The open buffer at `uri`, with its path and its module's analysis.
    pub fn find(&self, uri: &Uri) -> Option<(&Path, &Document, &Analysis)> {
        let (path, document) = (self.workspace.documents).get_key_value(&uri::to_path(uri)?)?;
        Some((path, document, self.analyses.get(module_of(path)?)?))
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        if let Some(path) = uri::to_path(&uri) {
            let document = Document { uri, version, text };
            self.workspace.documents.insert(path.clone(), document);
            self.edited(&path);
        }
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        if let Some(path) = uri::to_path(&params.text_document.uri)
            && let Some(document) = self.workspace.documents.get_mut(&path)
        {
            document.version = params.text_document.version;
            for change in params.content_changes {
                document.change(change, self.client.encoding);
            }
            self.edited(&path);
        }
    }

    pub fn close(&mut self, params: DidCloseTextDocumentParams) {
        if let Some(path) = uri::to_path(&params.text_document.uri)
            && self.workspace.documents.remove(&path).is_some()
        {
            self.edited(&path);
        }
    }

    pub fn save(&mut self, params: DidSaveTextDocumentParams) {
        self.changed_on_disk([&params.text_document.uri].into_iter());
    }

    pub fn notice(&mut self, params: DidChangeWatchedFilesParams) {
        self.changed_on_disk(params.changes.iter().map(|change| &change.uri));
    }

    fn changed_on_disk<'a>(&mut self, uris: impl Iterator<Item = &'a Uri>) {
        if (uris.filter_map(uri::to_path)).any(|path| module_of(&path).is_none()) {
            self.workspace.restart();
        }
        self.doubt_all();
    }

    fn edited(&mut self, path: &Path) {
        self.doubt_all();
        let Some(folder) = module_of(path) else {
            return;
        };
        self.publisher.owe_answer(path);
        self.urgent.insert(folder.to_owned());
        // Only other modules can speak for a file such as `envs/dev.tfvars`.
        if (self.analyses.get(folder)).is_some_and(|own| own.profile.is_none()) {
            self.urgent.append(&mut self.doubtful);
        }
    }

    fn doubt_all(&mut self) {
        self.doubtful.extend(self.analyses.keys().cloned());
    }

    /// How long to wait for a message before calling [`Session::work`].
    pub fn patience(&self) -> Duration {
        match (self.urgent.is_empty(), self.doubtful.is_empty()) {
            (false, _) => BURST_GAP,
            (true, false) => PAUSE,
            (true, true) => Duration::MAX,
        }
    }

    /// Lints the most pressing modules, and publishes the result.
    pub fn work(&mut self) -> io::Result<()> {
        let due = match self.urgent.is_empty() {
            true => mem::take(&mut self.doubtful),
            false => mem::take(&mut self.urgent),
        };
        self.workspace.reload();
        for folder in due {
            self.doubtful.remove(&folder);
            if self.workspace.documents_of(&folder).next().is_none() {
                self.analyses.remove(&folder);
                continue;
            }
            let linted = self.workspace.lint(&folder);
            let analysis = Analysis::new(linted, &folder, &self.workspace, self.client.encoding);
            self.analyses.insert(folder, analysis);
        }
        self.publisher.publish(&self.analyses, &self.workspace)
    }

    /// Does all the work that is due, without waiting.
    pub fn catch_up(&mut self) -> io::Result<()> {
        while !(self.urgent.is_empty() && self.doubtful.is_empty()) {
            self.work()?;
        }
        Ok(())
    }
}
