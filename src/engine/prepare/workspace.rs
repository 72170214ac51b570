//! The files of one run, and what has been read of them.

use std::path::Path;
use std::sync::Arc;

use files::{Fence, FileSystem};
use terraform::eval::{Configuration, Environment};
use terraform::{Dialect, Module, Sources};

use super::area::Areas;
use super::surroundings::RepositorySearch;
use crate::engine::settings::Job;
use crate::engine::workers::Workers;

pub(crate) struct Workspace {
    environment: Environment,
    terraform: Sources,
    opentofu: Sources,
    areas: Arc<Areas>,
    /// Set if the files are blanked or traced. What is sought in `areas` is the whole run's, so it needs these.
    unblanked: Option<Box<Self>>,
}

impl Workspace {
    pub(crate) fn new(files: FileSystem) -> Self {
        Self {
            environment: Environment::new(files.start().clone(), std::env::vars_os()),
            terraform: Sources::new(files.clone(), Dialect::Terraform),
            opentofu: Sources::new(files, Dialect::OpenTofu),
            areas: Arc::default(),
            unblanked: None,
        }
    }

    /// The same files, with those beyond `fence` [blanked](terraform::blank).
    pub(crate) fn blanking(&self, fence: Fence) -> Self {
        let files = self.files().blanking(move |path| !fence.holds(path), terraform::blank);
        self.seen_through(files)
    }

    /// The same files, for finding out which of them one module reads.
    pub(super) fn tracing(&self) -> Self {
        self.seen_through(self.files().tracing())
    }

    fn seen_through(&self, files: FileSystem) -> Self {
        let unblanked = Some(Box::new(Self::new(self.files().clone())));
        Self { areas: Arc::clone(&self.areas), unblanked, ..Self::new(files) }
    }

    pub(crate) fn files(&self) -> &FileSystem {
        self.terraform.files()
    }

    /// Reads `text` in place of a module's file from now on.
    pub(crate) fn set_text(&mut self, path: &Path, text: &str) {
        let text = Arc::<str>::from(text);
        self.terraform.set_text(path, Arc::clone(&text));
        self.opentofu.set_text(path, text);
    }

    pub(crate) fn search(&self, dialect: Dialect) -> RepositorySearch<'_> {
        let sources = match dialect {
            Dialect::Terraform => &self.terraform,
            Dialect::OpenTofu => &self.opentofu,
        };
        let searched = self.unblanked.as_ref().map_or(sources, |real| real.search(dialect).sources);
        RepositorySearch { sources, searched, areas: &self.areas }
    }

    /// Finds the units that `jobs` will ask for, on all threads. Once modules are being checked, a
    /// search has only the thread that needs it.
    pub(crate) fn search_ahead(&self, jobs: &[Job], workers: &Workers) {
        let mut searched = None;
        for Job { module, profile } in jobs {
            let demands = profile.demands;
            let is_needed = demands.completed_module
                || demands.plans
                || (demands.unit && module.folder.terragrunt_file().is_some());
            if is_needed
                && let Some((_, repository)) = self.files().locate(&module.folder.path)
                && searched.as_ref() != Some(&repository)
            {
                self.areas.of(&self.terraform, &module.folder.path, workers);
                searched = Some(repository);
            }
        }
    }

    /// Whether the `terragrunt.hcl` in `folder` is run, and not only there to be included.
    pub(crate) fn has_unit_in(&self, folder: &Path, workers: &Workers) -> bool {
        let areas = self.areas.of(&self.terraform, folder, workers);
        areas.is_some_and(|(real, areas)| areas.last().is_some_and(|area| area.units.has(&real)))
    }

    pub(super) fn load(&self, job: &Job, module: Arc<Module>) -> Configuration<'_> {
        let sources = self.search(job.module.dialect).sources;
        Configuration::load(sources, module, &job.profile.evaluation, &self.environment)
    }
}
