//! Keeps the editor's diagnostics equal to the latest analyses, and sends only what changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams};

use super::analysis::Analysis;
use super::document::module_of;
use super::transport;
use super::workspace::Workspace;

/// By the module's folder.
pub type Analyses = BTreeMap<PathBuf, Analysis>;

#[derive(Default)]
pub struct Publisher {
    /// No list is empty.
    shown: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// Files whose new version gets an answer, even if it is the old one.
    awaited: BTreeSet<PathBuf>,
    logged: BTreeSet<String>,
}

impl Publisher {
    pub fn owe_answer(&mut self, path: &Path) {
        self.awaited.insert(path.to_owned());
    }

    pub fn publish(&mut self, analyses: &Analyses, workspace: &Workspace) -> io::Result<()> {
        let reported = analyses.values().flat_map(|it| it.problems.keys());
        let known = reported.chain(self.shown.keys()).chain(&self.awaited);
        for path in known.cloned().collect::<BTreeSet<_>>() {
            let wanted = diagnostics(analyses, &path);
            let shown = self.shown.get(&path).into_iter().flatten();
            if !self.awaited.remove(&path) && shown.eq(wanted.iter().copied()) {
                continue;
            }
            let diagnostics: Vec<_> = wanted.into_iter().cloned().collect();
            match diagnostics.is_empty() {
                true => self.shown.remove(&path),
                false => self.shown.insert(path.clone(), diagnostics.clone()),
            };
            if let Some(uri) = workspace.uri(&path) {
                let version = workspace.documents.get(&path).map(|it| it.version);
                let params = PublishDiagnosticsParams::new(uri, diagnostics, version);
                transport::notify::<PublishDiagnostics>(params)?;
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
    let of = |analysis: &'a Analysis| {
        let problems = analysis.problems.get(path).into_iter().flatten();
        problems.map(|problem| &problem.diagnostic)
    };
    // A module's callers repeat its errors, and may still have those of its previous text.
    let own = module_of(path).and_then(|folder| analyses.get(folder));
    if let Some(own) = own.filter(|own| own.profile.is_some()) {
        return of(own).collect();
    }
    let mut all: Vec<_> = analyses.values().flat_map(of).collect();
    all.sort_by_key(|it| (it.range.start, it.range.end, &it.message));
    all.dedup();
    all
}
