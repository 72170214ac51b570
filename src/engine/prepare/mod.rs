//! Gives a module as Terraform would see it, before any rule runs.
//!
//! What that takes from the rest of the repository is sought there, and never among the modules of
//! the run. So a run on one file agrees with a run on all.

mod area;
mod callers;
mod completions;
mod environments;
mod linked;
mod reads;
mod surroundings;
mod tests_elsewhere;
mod units;
mod workspace;

use std::rc::Rc;
use std::sync::Arc;

use diagnostic::{Screen, Subject};
use hcl::File;
use schema::Typing;
use terraform::eval::{Configuration, Evaluator, Mode};
use terraform::{LoadError, Module};
use terragrunt::{Generation, Unit};

pub(super) use reads::paths_read_by;
pub(super) use surroundings::RepositorySearch;
pub(super) use workspace::Workspace;

use super::settings::Job;

pub(super) struct Prepared<'w> {
    pub module: Arc<Module>,
    pub written: Configuration<'w>,
    completed: Option<Configuration<'w>>,
    /// As the other units complete it, where they declare other things.
    completed_otherwise: Vec<Configuration<'w>>,
    /// With each file of `--environments`.
    environments: Vec<Configuration<'w>>,
    /// As each Terragrunt unit runs it.
    in_units: Vec<Configuration<'w>>,
    unit: Option<Unit<'w>>,
    is_run_by_unit: bool,
    inherits_providers: bool,
    search: RepositorySearch<'w>,
    /// The faults in all the files that were read.
    pub errors: Vec<LoadError>,
}

impl<'w> Prepared<'w> {
    /// The module with its inputs and the modules that it calls, and nothing from around it.
    fn alone(workspace: &'w Workspace, job: &Job) -> Self {
        let (folder, search) = (&job.module.folder, workspace.search(job.module.dialect));
        let module = search.sources.listed_module(&folder.path, &folder.files);
        let written = workspace.load(job, Arc::clone(&module));
        Self {
            errors: [module.errors(), written.errors()].concat(),
            module,
            written,
            completed: None,
            completed_otherwise: Vec::new(),
            environments: Vec::new(),
            in_units: Vec::new(),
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
        let (mut module, search) = (Arc::clone(&prepared.module), prepared.search);
        if demands.completed_module && has_files {
            prepared.is_run_by_unit = !prepared.search.units_of(&folder.path).is_empty();
            let generations = prepared.search.generations(&folder.path);
            if !generations.iter().all(Generation::is_empty) {
                let modules = completions::distinct(&prepared.module, &generations);
                let modules: Vec<_> = modules.into_iter().map(Arc::new).collect();
                module = modules.first().cloned().unwrap_or(module);
                let mut loaded = modules.into_iter().map(|it| workspace.load(job, it));
                prepared.completed = loaded.next();
                prepared.completed_otherwise = loaded.collect();
            }
        }
        if has_files {
            prepared.environments = environments::of_files(&prepared.written, &module, search);
            let faults = prepared.environments.iter().flat_map(Configuration::errors);
            let is_of_values = |error: &&LoadError| {
                error.place.as_ref().is_none_or(|(file, _)| !module.is_generated(file))
            };
            prepared.errors.extend(faults.filter(is_of_values).cloned());
        }
        if demands.plans && has_files {
            prepared.in_units = environments::of_units(&prepared.written, &prepared.module, search);
        }
        prepared
    }

    /// The types of the resources in the module and beneath it.
    pub(super) fn typing<'a>(&'a self, job: &'a Job) -> Typing<'a> {
        Typing::new(job.profile.schemas.chooser(&self.module, self.search.sources, &self.search))
    }

    pub(super) fn subject<'a>(
        &'a self,
        job: &Job,
        typing: &'a Typing,
        screen: &'a dyn Screen,
    ) -> Subject<'a> {
        let profile = &job.profile;
        let mut planned: Vec<_> = self.environments.iter().chain(&self.in_units).collect();
        if !profile.demands.plans {
            planned.clear();
        } else if planned.is_empty() {
            planned.push(self.completed.as_ref().unwrap_or(&self.written));
        }
        let plans: Rc<[_]> = planned.iter().map(|it| it.root_in(Mode::Plan, typing)).collect();
        let written = self.written.root();
        let own = self.environments.is_empty().then(|| written.clone());
        let views = own.into_iter().chain(self.environments.iter().map(Configuration::root));
        Subject {
            views: views.chain(plans.iter().filter(|_| profile.is_strict).cloned()).collect(),
            plans,
            schemas: profile.is_strict.then_some(typing),
            written,
            completed: self.completed.as_ref().map(Configuration::root),
            unit: self.unit.as_ref(),
            is_run_by_unit: self.is_run_by_unit,
            inherits_providers: self.inherits_providers,
            sources: self.search.sources,
            surroundings: &self.search,
            linked_files: if profile.is_strict { Some(&self.search) } else { None },
            screen,
        }
    }

    /// `subject` as each of the other units completes it.
    pub(super) fn variants<'a>(
        &'a self,
        subject: &Subject<'a>,
    ) -> impl Iterator<Item = Subject<'a>> {
        let others = self.completed_otherwise.iter();
        // Each unit has a plan of its own, which is checked once.
        others.map(|other| Subject {
            completed: Some(other.root()),
            plans: Rc::default(),
            ..subject.clone()
        })
    }

    /// Whether a file that was read so far may be outside the repository.
    pub(super) fn may_read_outside(&self) -> bool {
        self.configurations().any(Configuration::may_read_outside)
    }

    /// The module in all its forms and environments.
    pub(super) fn configurations(&self) -> impl Iterator<Item = &Configuration<'w>> {
        let completed = self.completed.iter().chain(&self.completed_otherwise);
        [&self.written].into_iter().chain(completed).chain(&self.environments).chain(&self.in_units)
    }

    /// Where `--eval` evaluates: in the module's environment if it has just one.
    pub(super) fn scope<'a>(&'a self, job: &Job, typing: &'a Typing) -> Evaluator<'a> {
        let subject = self.subject(job, typing, &());
        match (job.profile.is_strict, &subject.plans[..], &subject.views[..]) {
            (true, [only], _) | (false, _, [only]) => only.clone(),
            (true, ..) => self.written.root_in(Mode::Plan, typing),
            (false, ..) => subject.written,
        }
    }

    /// The files of the module, then those of its unit.
    pub(super) fn own_files(&self) -> impl Iterator<Item = &File> {
        let of_unit = self.unit.iter().flat_map(Unit::scopes).map(terragrunt::FileScope::file);
        self.module.files().iter().map(|file| &**file).chain(of_unit)
    }
}
