//! Keeps the editor's diagnostics equal to the latest analyses, and sends only what changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use lsp_types::notification::{Notification, PublishDiagnostics};
use lsp_types::{Diagnostic, MessageType};
use serde_json::json;

use super::analysis::Analysis;
use super::document::module_of;
use super::transport;
use super::workspace::Workspace;

/// By the module's folder.
pub(super) type Analyses = BTreeMap<PathBuf, Analysis>;

#[derive(Default)]
pub(super) struct Publisher {
    /// No list is empty.
    shown: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// Files whose new version gets an answer, even if it is the old one.
    edited: BTreeSet<PathBuf>,
    logged: BTreeSet<String>,
}

impl Publisher {
    pub(super) fn publish_even_if_unchanged(&mut self, path: &Path) {
        self.edited.insert(path.to_owned());
    }

    pub(super) fn publish(&mut self, analyses: &Analyses, workspace: &Workspace) -> io::Result<()> {
        let reported = analyses.values().flat_map(|it| it.problems.keys());
        let known = reported.chain(self.shown.keys()).chain(&self.edited);
        for path in known.cloned().collect::<BTreeSet<_>>() {
            let wanted = diagnostics(analyses, &path);
            let shown = self.shown.get(&path).into_iter().flatten();
            if !self.edited.remove(&path) && shown.eq(wanted.iter().copied()) {
                continue;
            }
            let diagnostics: Vec<_> = wanted.into_iter().cloned().collect();
            if let Some(uri) = workspace.uri(&path) {
                let mut params = json!({"uri": uri, "diagnostics": diagnostics});
                if let Some(version) = workspace.documents.get(&path).and_then(|it| it.version) {
                    params["version"] = version.into();
                }
                transport::notify(PublishDiagnostics::METHOD, params)?;
            }
            if diagnostics.is_empty() {
                self.shown.remove(&path);
            } else {
                self.shown.insert(path, diagnostics);
            }
        }
        self.log_new_notes(analyses)
    }

    fn log_new_notes(&mut self, analyses: &Analyses) -> io::Result<()> {
        let notes = analyses.values().flat_map(|it| it.notes.iter().cloned());
        let before = std::mem::replace(&mut self.logged, notes.collect());
        (self.logged.difference(&before))
            .try_for_each(|note| transport::log(MessageType::INFO, note.clone()))
    }
}

fn diagnostics<'a>(analyses: &'a Analyses, path: &Path) -> Vec<&'a Diagnostic> {
    let reported_by = |analysis: &'a Analysis| {
        let problems = analysis.problems.get(path).into_iter().flatten();
        problems.map(|problem| &problem.diagnostic)
    };
    // A module's callers repeat its errors, and may still have those of its previous text.
    let own = module_of(path).and_then(|folder| analyses.get(folder));
    if let Some(own) = own.filter(|own| own.profile.is_some()) {
        return reported_by(own).collect();
    }
    let mut all: Vec<_> = analyses.values().flat_map(reported_by).collect();
    all.sort_by_key(|it| (it.range.start, it.range.end, &it.message));
    all.dedup();
    all
}
