//! Gives a module as Terraform would see it, before any rule runs.
//!
//! What that takes from the rest of the repository is sought there, and never among the modules of
//! the run. So a run on one file agrees with a run on all.

mod area;
mod callers;
mod completions;
mod surroundings;
mod tests_elsewhere;
mod units;
mod workspace;

use std::sync::Arc;

use diagnostic::{Screen, Subject};
use hcl::File;
use terraform::eval::Configuration;
use terraform::{LoadError, Module};
use terragrunt::{Generation, Unit};

pub(super) use surroundings::RepositorySearch;
pub(super) use workspace::Workspace;

use super::settings::Job;

pub(super) struct Prepared<'w> {
    pub module: Arc<Module>,
    pub written: Configuration<'w>,
    completed: Option<Configuration<'w>>,
    /// As the other units complete it, where they declare other things.
    completed_otherwise: Vec<Configuration<'w>>,
    unit: Option<Unit<'w>>,
    is_run_by_unit: bool,
    inherits_providers: bool,
    search: RepositorySearch<'w>,
    /// The faults in all the files that were read.
    pub errors: Vec<LoadError>,
}

impl<'w> Prepared<'w> {
    /// The module with its inputs and the modules that it calls, and nothing from around it.
    pub(super) fn alone(workspace: &'w Workspace, job: &Job) -> Self {
        let (folder, search) = (&job.module.folder, workspace.search(job.module.dialect));
        let module = search.sources.listed_module(&folder.path, &folder.files);
        let written = workspace.load(job, Arc::clone(&module));
        Self {
            errors: [module.errors(), written.errors()].concat(),
            module,
            written,
            completed: None,
            completed_otherwise: Vec::new(),
            unit: None,
            is_run_by_unit: false,
            inherits_providers: !job.module.is_root,
            search,
        }
    }

    /// The same with as much of Terragrunt as the job's rules demand.
    pub(super) fn new(workspace: &'w Workspace, job: &Job) -> Self {
        let _span = tracing::debug_span!("prepare").entered();
        let mut prepared = Self::alone(workspace, job);
        let (folder, demands) = (&job.module.folder, job.profile.demands);
        let has_files = !prepared.module.files().is_empty();
        if folder.terragrunt_file().is_some() && (demands.unit || demands.completed_module) {
            if !has_files && prepared.module.errors().is_empty() {
                // The values that the config gives are meant for modules.
                prepared.errors.clear();
            }
            if demands.unit {
                prepared.unit = prepared.search.unit(folder, &mut prepared.errors);
            }
        }
        if demands.completed_module && has_files {
            prepared.is_run_by_unit = !prepared.search.units_of(&folder.path).is_empty();
            let generations = prepared.search.generations(&folder.path);
            if !generations.iter().all(Generation::is_empty) {
                let modules = completions::distinct(&prepared.module, &generations);
                let mut loaded = modules.into_iter().map(|it| workspace.load(job, Arc::new(it)));
                prepared.completed = loaded.next();
                prepared.completed_otherwise = loaded.collect();
            }
        }
        prepared
    }

    pub(super) fn subject<'a>(&'a self, screen: &'a dyn Screen) -> Subject<'a> {
        Subject {
            written: self.written.root(),
            completed: self.completed.as_ref().map(Configuration::root),
            unit: self.unit.as_ref(),
            is_run_by_unit: self.is_run_by_unit,
            inherits_providers: self.inherits_providers,
            sources: self.search.sources,
            surroundings: &self.search,
            screen,
        }
    }

    /// `subject` as each of the other units completes it.
    pub(super) fn variants<'a>(
        &'a self,
        subject: &Subject<'a>,
    ) -> impl Iterator<Item = Subject<'a>> {
        let others = self.completed_otherwise.iter();
        others.map(|other| Subject { completed: Some(other.root()), ..subject.clone() })
    }

    /// Whether a file that was read so far may be outside the repository.
    pub(super) fn may_read_outside(&self) -> bool {
        self.completed
            .iter()
            .chain(&self.completed_otherwise)
            .chain([&self.written])
            .any(Configuration::may_read_outside)
    }

    /// The files of the module, then those of its unit.
    pub(super) fn own_files(&self) -> impl Iterator<Item = &File> {
        let of_unit = self.unit.iter().flat_map(Unit::scopes).map(terragrunt::FileScope::file);
        self.module.files().iter().map(|file| &**file).chain(of_unit)
    }
}
