//! What the editor has open, and which modules are due to be linted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, mem};

use serde::Deserialize;
use serde_json::Value;

use super::analysis::Analysis;
use super::capabilities::{self, Client};
use super::document::{Document, module_of};
use super::params::{ChangeParams, DocumentParams, OpenParams, WatchedFilesParams};
use super::publisher::{Analyses, Publisher};
use super::uri::{self, Uri};
use super::workspace::Workspace;
use crate::engine::EngineOptions;
use diagnostic::Error;

/// Edits that follow each other this closely are a burst, of which only the last is linted.
const BURST_GAP: Duration = Duration::from_millis(1);
/// The quiet after which the other modules are linted that read the edited file,
/// as through a call or a `varfile`.
const PAUSE: Duration = Duration::from_millis(150);

pub(super) struct Session {
    pub client: Client,
    pub workspace: Workspace,
    analyses: Analyses,
    publisher: Publisher,
    /// Modules to lint after a [`BURST_GAP`].
    edited_modules: BTreeSet<PathBuf>,
    /// Modules to lint after a [`PAUSE`].
    stale_modules: BTreeSet<PathBuf>,
    /// The names of the baselines whose changes the editor has been asked to report.
    watched_baselines: BTreeSet<String>,
}

impl Session {
    pub(super) fn new(mut options: EngineOptions, params: &Value) -> Result<Self, Error> {
        let root = Uri::deserialize(&params["workspaceFolders"][0]["uri"]).ok();
        let root = root.and_then(|folder| uri::to_path(&folder));
        if let Some(root) = &root {
            files::allow_share(root);
        }
        if let Some(root) = root.filter(|root| root.is_dir() && options.folder == *"") {
            options.folder = root;
        }
        Ok(Self {
            client: Client::new(&params["capabilities"]),
            workspace: Workspace::new(options)?,
            analyses: Analyses::new(),
            publisher: Publisher::default(),
            edited_modules: BTreeSet::new(),
            stale_modules: BTreeSet::new(),
            watched_baselines: BTreeSet::new(),
        })
    }

    pub(super) fn document(&self, uri: &Uri) -> Option<&Document> {
        self.workspace.documents.get(&uri::to_path(uri)?)
    }

    /// The open buffer at `uri`, with its path and its module's analysis.
    pub(super) fn find(&self, uri: &Uri) -> Option<(&Path, &Document, &Analysis)> {
        let (path, document) = (self.workspace.documents).get_key_value(&uri::to_path(uri)?)?;
        Some((path, document, self.analyses.get(module_of(path)?)?))
    }

    pub(super) fn open(&mut self, params: OpenParams) {
        if let Some(path) = uri::to_path(&params.text_document.uri) {
            files::allow_share(&path);
            self.workspace.documents.insert(path.clone(), params.text_document);
            self.schedule_lint(&path);
        }
    }

    pub(super) fn change(&mut self, params: ChangeParams) {
        if let Some(path) = uri::to_path(&params.text_document.uri)
            && let Some(document) = self.workspace.documents.get_mut(&path)
        {
            document.version = params.text_document.version;
            for change in params.content_changes {
                document.change(change, self.client.encoding);
            }
            self.schedule_lint(&path);
        }
    }

    pub(super) fn close(&mut self, params: &DocumentParams) {
        if let Some(path) = uri::to_path(&params.text_document.uri)
            && self.workspace.documents.remove(&path).is_some()
        {
            self.schedule_lint(&path);
        }
    }

    pub(super) fn save(&mut self, params: &DocumentParams) {
        self.changed_on_disk([&params.text_document.uri].into_iter());
    }

    pub(super) fn change_watched_files(&mut self, params: &WatchedFilesParams) {
        self.changed_on_disk(params.changes.iter().map(|change| &change.uri));
    }

    fn changed_on_disk<'a>(&mut self, uris: impl Iterator<Item = &'a Uri>) {
        if (uris.filter_map(uri::to_path)).any(|path| module_of(&path).is_none()) {
            self.workspace.restart();
        }
        self.mark_all_stale();
    }

    fn schedule_lint(&mut self, path: &Path) {
        let readers = self.analyses.iter().filter(|(_, analysis)| analysis.depends_on(path));
        self.stale_modules.extend(readers.map(|(folder, _)| folder.clone()));
        let Some(folder) = module_of(path) else {
            return;
        };
        self.publisher.publish_even_if_unchanged(path);
        self.edited_modules.insert(folder.to_owned());
        // Only other modules can speak for a file such as `envs/dev.tfvars`.
        if (self.analyses.get(folder)).is_some_and(|own| own.profile.is_none()) {
            self.edited_modules.append(&mut self.stale_modules);
        }
    }

    fn mark_all_stale(&mut self) {
        self.stale_modules.extend(self.analyses.keys().cloned());
    }

    /// How long to wait for a message before calling [`Session::lint_next`].
    pub(super) fn idle_timeout(&self) -> Duration {
        if !self.edited_modules.is_empty() {
            BURST_GAP
        } else if !self.stale_modules.is_empty() {
            PAUSE
        } else {
            Duration::MAX
        }
    }

    /// Lints the most pressing modules, and publishes the result.
    pub(super) fn lint_next(&mut self) -> io::Result<()> {
        let due = if self.edited_modules.is_empty() {
            mem::take(&mut self.stale_modules)
        } else {
            mem::take(&mut self.edited_modules)
        };
        for folder in due {
            self.stale_modules.remove(&folder);
            if self.workspace.documents_of(&folder).next().is_none() {
                self.analyses.remove(&folder);
                continue;
            }
            let linted = self.workspace.lint(&folder);
            for name in linted.baselines.iter().filter_map(|path| path.file_name()?.to_str()) {
                if self.client.watches_files && self.watched_baselines.insert(name.to_owned()) {
                    capabilities::watch_baseline(name)?;
                }
            }
            let analysis = Analysis::new(linted, &folder, &self.workspace, self.client.encoding);
            self.analyses.insert(folder, analysis);
        }
        self.publisher.publish(&self.analyses, &self.workspace)
    }

    /// Does all the work that is due, without waiting.
    pub(super) fn lint_all_due(&mut self) -> io::Result<()> {
        while !(self.edited_modules.is_empty() && self.stale_modules.is_empty()) {
            self.lint_next()?;
        }
        Ok(())
    }
}
