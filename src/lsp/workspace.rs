//! The open buffers, and the engine that lints them.

use std::path::Path;
use std::slice;
use std::sync::Arc;

use super::document::{Document, Documents, module_of};
use super::uri::{self, Uri};
use crate::engine::{Engine, Job, Options, Profile};
use crate::paths::Start;
use crate::report::{Error, Report};

pub struct Workspace {
    pub start: Start,
    pub documents: Documents,
    options: Options,
    engine: Engine,
}

/// The result for one module.
pub struct Linted {
    pub report: Report,
    /// None if it was not linted: it is excluded or empty, or its config is broken.
    pub profile: Option<Arc<Profile>>,
}

impl Workspace {
    pub fn new(options: Options) -> Result<Self, Error> {
        Ok(Self {
            start: Start::current().map_err(|error| Error::io("read", Path::new("."), &error))?,
            documents: Documents::new(),
            engine: Engine::new(options.clone())?,
            options,
        })
    }

    /// Has the plugins loaded again. If the working folder is gone, the old ones still serve.
    pub fn restart(&mut self) {
        if let Ok(engine) = Engine::new(self.options.clone()) {
            self.engine = engine;
        }
    }

    /// The buffers that stand for the module in `folder`.
    pub fn documents_of(&self, folder: &Path) -> impl Iterator<Item = (&Path, &Document)> {
        let documents = self.documents.iter().map(|(path, it)| (&**path, it));
        documents.filter(move |(path, _)| module_of(path) == Some(folder))
    }

    /// The editor's own spelling, if it has the file open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self.documents.get(path).map(|it| it.uri.clone());
        open.or_else(|| uri::from_path(path))
    }

    /// Forgets what was read, so that [`Workspace::lint`] sees the disk and the buffers as they are.
    pub fn reload(&mut self) {
        self.engine.reload();
        for (path, Document { text, .. }) in &self.documents {
            self.engine.set_text(&self.start.relative(path), text);
        }
    }

    pub fn lint(&mut self, folder: &Path) -> Linted {
        let (mut report, profile) = match self.engine.module_job(&self.start.relative(folder)) {
            Ok(Some(job)) => (self.check(&job), Some(job.profile)),
            Ok(None) => (Report::default(), None),
            Err(error) => (error.into(), None),
        };
        report.sort();
        Linted { report, profile }
    }

    fn check(&self, job: &Job) -> Report {
        let mut report = self.engine.lint(slice::from_ref(job)).remove(0);
        report.notes.extend_from_slice(&job.profile.notes);
        match self.engine.check_rule_flags(slice::from_ref(&job.profile)) {
            Ok(notes) => report.notes.extend(notes),
            Err(error) => report.errors.push(error),
        }
        report
    }

    /// The findings in the module of `path` if that file held `text`. Nothing if the module has an
    /// error, which stops `--fix` too.
    pub fn findings_to_fix(&mut self, path: &Path, text: &str) -> Option<Report> {
        self.reload();
        self.engine.set_text(&self.start.relative(path), text);
        let folder = self.start.relative(module_of(path)?);
        let job = self.engine.module_job(&folder).ok()??;
        let mut reports = (self.engine)
            .lint_then(&[&job], |_, module, report| (!module.is_broken()).then_some(report));
        let mut report = reports.pop()??;
        report.sort();
        Some(report)
    }
}
