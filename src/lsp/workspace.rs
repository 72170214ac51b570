//! The open buffers, and the engine that lints them.

use std::path::Path;
use std::sync::Arc;

use diagnostic::{Diagnostic, Error, Report, Safety};
use files::{AbsolutePath, FileSystem};
use rustc_hash::FxHashSet;

use super::document::{Document, Documents, module_of};
use super::uri::{self, Uri};
use crate::engine::{Engine, EngineOptions, Outcome, Profile, Purpose, Request, Targets, fix};

pub(super) struct Workspace {
    pub documents: Documents,
    options: EngineOptions,
    engine: Engine,
}

/// The result for one module.
pub(super) struct Linted {
    pub report: Report,
    /// None if it was not linted: it is excluded or empty, or its config is broken.
    pub profile: Option<Arc<Profile>>,
    pub paths_read: FxHashSet<AbsolutePath>,
    pub baselines: Vec<AbsolutePath>,
}

impl Workspace {
    pub(super) fn new(options: EngineOptions) -> Result<Self, Error> {
        Ok(Self { documents: Documents::new(), engine: Engine::new(options.clone())?, options })
    }

    /// The files as they are saved.
    pub(super) fn files(&self) -> &FileSystem {
        self.engine.files()
    }

    /// Has the plugins loaded again. If the working folder is gone, the old ones still serve.
    pub(super) fn restart(&mut self) {
        if let Ok(engine) = Engine::new(self.options.clone()) {
            self.engine = engine;
        }
    }

    /// The buffers that stand for the module in `folder`.
    pub(super) fn documents_of(&self, folder: &Path) -> impl Iterator<Item = (&Path, &Document)> {
        let documents = self.documents.iter().map(|(path, it)| (&**path, it));
        documents.filter(move |(path, _)| module_of(path) == Some(folder))
    }

    /// The editor's own spelling, if it has the file open.
    pub(super) fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self.documents.get(path).map(|it| it.uri.clone());
        open.or_else(|| uri::from_path(path))
    }

    pub(super) fn lint(&self, folder: &Path) -> Linted {
        let Outcome { report, modules, paths_read, baselines, .. } =
            self.run(folder, Purpose::Editor);
        Linted {
            report,
            profile: modules.into_iter().next().map(|(profile, _)| profile),
            paths_read,
            baselines,
        }
    }

    /// What `rlint --fix FILE` would make of the buffer at `path`, if it would change it.
    pub(super) fn fixed_text(&self, path: &Path) -> Option<String> {
        let within = vec![path.to_owned()];
        let options = fix::FixOptions { least_safe: Safety::Safe, within, previews: true };
        self.run(module_of(path)?, Purpose::Fix(options)).changes.pop().map(|change| change.text)
    }

    /// Takes from `diagnostics` the fixes that `--fix` would refuse.
    pub(super) fn withhold_fixes(&self, diagnostics: &mut [Diagnostic]) {
        self.engine.withhold_fixes(&self.buffers(), diagnostics);
    }

    fn run(&self, folder: &Path, purpose: Purpose) -> Outcome {
        self.engine.run(&Request {
            targets: Targets::Module(folder.to_owned()),
            unsaved: &self.buffers(),
            purpose,
            wants_excerpts: &|_| false,
            explains_configs: false,
        })
    }

    fn buffers(&self) -> Vec<(&Path, &str)> {
        self.documents.iter().map(|(path, document)| (&**path, &*document.text)).collect()
    }
}
