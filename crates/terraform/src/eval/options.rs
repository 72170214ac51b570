//! What evaluation is told from outside.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use hcl::{File, Span};

use super::EnvironmentGlob;
use crate::value::Value;

/// The working folder and the environment variables that Terraform reads. One serves a whole run.
#[derive(Clone, Default)]
pub struct Environment {
    pub(super) working_folder: PathBuf,
    /// From `TF_VAR_name`.
    pub(super) variables: Vec<(String, String)>,
    pub(super) workspace: Option<String>,
    pub(super) data_folder: Option<PathBuf>,
}

impl Environment {
    /// `working_folder` is absolute, and `variables` are such as `std::env::vars_os` gives.
    pub fn new<S: Into<OsString>>(
        working_folder: impl Into<PathBuf>,
        variables: impl IntoIterator<Item = (S, S)>,
    ) -> Self {
        let mut environment = Self { working_folder: working_folder.into(), ..Self::default() };
        for (name, value) in variables {
            let (name, value) = (name.into(), value.into());
            let text = || value.to_string_lossy().into_owned();
            match name.to_str().unwrap_or_default() {
                "TF_WORKSPACE" if !value.is_empty() => environment.workspace = Some(text()),
                "TF_DATA_DIR" if !value.is_empty() => environment.data_folder = Some(value.into()),
                name => environment
                    .variables
                    .extend(name.strip_prefix("TF_VAR_").map(|name| (name.to_owned(), text()))),
            }
        }
        environment
    }

    /// A path in Terraform's data folder, from the root module.
    pub(super) fn data_path(&self, name: &str) -> PathBuf {
        self.data_folder.as_deref().unwrap_or(".terraform".as_ref()).join(name)
    }
}

/// What flags and the config file say about one root module.
#[derive(Clone, Default)]
pub struct EvalOptions {
    /// Files of values, weakest first, relative to the root module.
    pub var_files: Vec<PathBuf>,
    /// `name=value`, weakest first. They beat every file.
    pub variables: Vec<String>,
    /// Set if the config is outside the repository: how many of the first `variables` it gave.
    pub outside_config_variables: Option<usize>,
    /// The `var_files` that the user named, which may be anywhere.
    pub trusted_files: Vec<PathBuf>,
    pub call_modules: CallModules,
    /// The sources of the root's calls that are loaded but not looked into.
    pub ignored_modules: BTreeSet<String>,
    /// Whether a remote module is looked into if the call's source and version are installed.
    pub reads_installed: bool,
    pub environment_globs: Arc<[EnvironmentGlob]>,
    /// What findings call this set of inputs, if the module is checked with several.
    pub environment: Option<Arc<str>>,
    pub passed: Option<Arc<PassedInputs>>,
}

/// What a tool such as Terragrunt gives Terraform as `TF_VAR_` variables.
#[derive(Default)]
pub struct PassedInputs {
    pub values: Vec<PassedInput>,
    /// Whether other variables may be set too, so that no default counts.
    pub may_set_others: bool,
    /// Whether files that were not read may override them all.
    pub may_be_overridden: bool,
}

pub struct PassedInput {
    pub name: String,
    /// Before it is written as text.
    pub value: Value,
    pub place: (Arc<File>, Span),
}

/// Which module calls are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CallModules {
    None,
    /// Those whose source is a relative path.
    #[default]
    Local,
    /// Every call. A remote module that is not installed is an error.
    All,
    /// Every call. A remote module that is not installed is skipped with a note.
    Installed,
}
