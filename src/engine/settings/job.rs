//! One module with all that decides its findings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostic::Error;
use terraform::Dialect;

use super::profile::Profile;
use crate::config::{Choice, Project};
use crate::engine::discover::Folder;

#[derive(Clone)]
pub(crate) struct Job {
    pub module: Assignment,
    pub profile: Arc<Profile>,
}

/// A module and the settings files that apply to it.
#[derive(Clone)]
pub(crate) struct Assignment {
    pub folder: Folder,
    pub project: Option<Arc<Project>>,
    pub config: Choice,
    pub is_config_outside: bool,
    pub dialect: Dialect,
    /// Whether it is taken for a root whatever calls it, as tflint does.
    pub is_root: bool,
    /// The folder that tflint would run in, which decides where plugins are.
    pub(super) home: PathBuf,
    /// The folder that may hold its house rules.
    pub(super) rule_home: Arc<Path>,
}

impl Assignment {
    /// Keeps an error in its config or its `rlint.toml` from quoting one outside the repository.
    pub(super) fn conceal(&self, error: Error) -> Error {
        error.concealed_if(|path| match &self.project {
            Some(project) if project.path == path => project.is_outside,
            _ => self.is_config_outside,
        })
    }

    /// Frees the lists and paths that only planning and checking read.
    pub(crate) fn release(&mut self) {
        (self.folder.files, self.home, self.config.path, self.config.passed_over) =
            Default::default();
    }
}
