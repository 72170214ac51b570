//! Decides which modules to lint, and with which config each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use diagnostic::{Error, Report};
use files::{AbsolutePath, FileSystem, RelativePath, path_text};
use terraform::Dialect;

use super::job::{Assignment, Job};
use super::profiles::Profiles;
use super::rule_names::check_rule_flags;
use super::setup::Setup;
use super::{environments, notes};
use crate::config::{Choice, Lookup};
use crate::engine::discover::{Content, Discovery, Folder, Targets, discover};
use crate::engine::workers::Workers;
use crate::output::Format;
use crate::plugin::Spec;

#[derive(Default)]
pub(crate) struct Plan {
    pub jobs: Vec<Job>,
    /// The report format, if every config that was read asks for the same one.
    pub format: Option<Format>,
    /// The modules whose files are all excluded.
    excluded: Vec<RelativePath>,
    /// Why other modules have no job, and notes on the run as a whole.
    pub report: Report,
    /// A mistake in the flags, after which nothing is linted.
    pub fatal: Option<Error>,
}

impl Plan {
    /// Which config applies to which module, and why.
    pub(crate) fn explain(&self) -> impl Iterator<Item = String> {
        let linted = self.jobs.iter().map(|Job { module, .. }| {
            let (folder, Choice { path, reason, .. }) =
                (path_text(&module.folder.path), &module.config);
            let config = path_text(path.as_deref().unwrap_or(Path::new("the defaults")));
            let project = module.project.as_ref().map(|it| format!(" and {}", path_text(&it.path)));
            format!("{folder}: {config} ({reason}){}", project.unwrap_or_default())
        });
        linted.chain(self.excluded.iter().map(|folder| format!("{}: excluded", path_text(folder))))
    }
}

pub(crate) struct Planner<'p> {
    setup: &'p Setup,
    files: &'p FileSystem,
    targets: &'p Targets,
    lookup: Lookup,
    profiles: Profiles<'p>,
}

impl<'p> Planner<'p> {
    pub(crate) fn new(setup: &'p Setup, files: &'p FileSystem, targets: &'p Targets) -> Self {
        // A config counts as it is saved.
        let lookup = Lookup::new(files.saved(), &setup.folder, setup.config.clone());
        Self { setup, files, targets, lookup, profiles: Profiles::new(setup, files.saved()) }
    }

    pub(crate) fn plan(mut self, workers: &Workers) -> Plan {
        let found = discover(self.targets, &self.setup.folder, self.files, workers);
        let _span = tracing::debug_span!("settings").entered();
        let mut plan = Plan::default();
        for module in self.assign_all(found, &mut plan) {
            match self.job(module) {
                Ok(job) => plan.jobs.push(job),
                Err(error) => plan.report.errors.push(error),
            }
        }
        // Neighbours call the same modules, which are then still in the cache.
        plan.jobs
            .sort_by(|a, b| a.module.folder.path.as_os_str().cmp(b.module.folder.path.as_os_str()));
        // An editor's run has only one of the modules that the globs are for.
        if !matches!(self.targets, Targets::Module(_)) {
            plan.report.errors.extend(environments::unmatched(&plan.jobs, self.files, workers));
        }
        let profiles = self.profiles.resolved();
        plan.report.notes.extend(profiles.iter().flat_map(|profile| profile.notes.clone()));
        plan.report.notes.extend(notes::no_rule_enabled(&profiles));
        if matches!(self.targets, Targets::Recursive) {
            plan.report.notes.extend(notes::passed_over_config(&plan.jobs));
        } else {
            // As in tflint, `--recursive` has no one config that could speak for the run.
            plan.format = self.profiles.common_format();
        }
        // A config that did not load may be the one that has a rule.
        if !profiles.is_empty() && self.profiles.all_resolved() {
            match check_rule_flags(&self.setup.flags, &profiles) {
                Ok(notes) => plan.report.notes.extend(notes),
                // An editor shows the flags' mistake beside the findings.
                Err(error) if matches!(self.targets, Targets::Module(_)) => {
                    plan.report.errors.push(error);
                }
                Err(error) => plan.fatal = Some(error),
            }
        }
        plan
    }

    /// The job for the working folder, whether or not it holds a module.
    pub(crate) fn working_job(self) -> Result<Job, Error> {
        let job = self.working_job_with_failures()?;
        job.profile.failures.first().cloned().map_or(Ok(job), Err)
    }

    /// The same, even if some of its plugins or rules did not load.
    pub(crate) fn working_job_with_failures(mut self) -> Result<Job, Error> {
        let module = self.assign(Folder::read(self.files, &self.setup.folder)?)?;
        self.job(module)
    }

    pub(crate) fn config_paths(mut self, workers: &Workers) -> Result<BTreeSet<PathBuf>, Error> {
        let modules = self.assign_or_fail(workers)?;
        let paths = modules.into_iter().filter_map(|module| {
            let path = module.config.path?;
            if module.is_config_outside {
                let name = path_text(&path);
                return Some(Err(Error::new(format!(
                    "{name} is outside the repository; to have it rewritten, give its real path to --config"
                ))));
            }
            Some(Ok(path))
        });
        paths.collect()
    }

    pub(crate) fn plugins(mut self, workers: &Workers) -> Result<Vec<Spec>, Error> {
        let mut specs = Vec::new();
        for module in self.assign_or_fail(workers)? {
            for spec in self.profiles.plugins(&module)? {
                if !specs.contains(&spec) {
                    specs.push(spec);
                }
            }
        }
        Ok(specs)
    }

    fn job(&mut self, module: Assignment) -> Result<Job, Error> {
        Ok(Job { profile: self.profiles.resolve(&module)?, module })
    }

    fn assign_or_fail(&mut self, workers: &Workers) -> Result<Vec<Assignment>, Error> {
        let mut plan = Plan::default();
        let found = discover(self.targets, &self.setup.folder, self.files, workers);
        let modules = self.assign_all(found, &mut plan);
        plan.report.errors.into_iter().next().map_or(Ok(modules), Err)
    }

    /// The modules to lint. What is left out goes to `plan`.
    fn assign_all(&mut self, found: Discovery, plan: &mut Plan) -> Vec<Assignment> {
        let errors = found.errors.into_iter().filter(|(path, _)| !self.is_excluded(path));
        plan.report.errors = errors.map(|(_, error)| error).collect();
        let mut found_nothing = plan.report.errors.is_empty();
        let mut found_units = false;
        let mut modules = Vec::new();
        for (mut folder, content) in found.folders {
            self.lookup.learn(&self.files.absolute(&folder.path), &|name| folder.has(name));
            folder.subfolders = Vec::new();
            let is_wanted = match content {
                Content::Module => true,
                Content::Unit => self.reads_unit_in(&folder),
                Content::Nothing => false,
            };
            found_nothing &= !is_wanted;
            found_units |= content == Content::Unit;
            // As in tflint, a bad config is an error even with nothing to lint.
            if !is_wanted && !matches!(self.targets, Targets::Folder) {
                continue;
            }
            let path = folder.path.clone();
            match self.assign_unless_excluded(folder) {
                Ok(Some(module)) => modules.push(module),
                Ok(None) => plan.excluded.push(path),
                Err(error) => plan.report.errors.push(error),
            }
        }
        if found_nothing {
            let working = &self.setup.folder;
            plan.report.notes.extend(notes::nothing_found(self.targets, working, found_units));
        } else if modules.is_empty() && !plan.excluded.is_empty() {
            plan.report.notes.extend(notes::all_excluded(self.targets));
        }
        modules
    }

    /// A path that does not exist is a mistake in the arguments, wherever it is.
    fn is_excluded(&mut self, path: &RelativePath) -> bool {
        let path = self.files.absolute(path);
        let project = self.lookup.project(&path.folder()).ok().flatten();
        self.files.has_entry(&path) && project.is_some_and(|project| project.excludes(&path))
    }

    /// Whether the folder's settings enable a rule that has use for its `terragrunt.hcl`.
    fn reads_unit_in(&mut self, folder: &Folder) -> bool {
        match self.assign(folder.clone()) {
            Ok(module) => self.profiles.reads_units(&module),
            Err(_) => self.setup.flags.strict,
        }
    }

    fn assign_unless_excluded(&mut self, folder: Folder) -> Result<Option<Assignment>, Error> {
        let absolute = self.files.absolute(&folder.path);
        if let Some(project) = self.lookup.project(&absolute)?
            && deciding_files(&folder, &absolute).next().is_some()
            && deciding_files(&folder, &absolute).all(|file| project.excludes(&file))
        {
            return Ok(None);
        }
        self.assign(folder).map(Some)
    }

    fn assign(&mut self, folder: Folder) -> Result<Assignment, Error> {
        let absolute = self.files.absolute(&folder.path);
        let project = self.lookup.project(&absolute)?;
        let files = deciding_files(&folder, &absolute);
        let is_root = self.targets.are_roots();
        let config = self.lookup.config(&absolute, files, project.as_deref(), !is_root)?;
        let home = if is_root { &folder.path } else { &self.setup.folder }.to_path_buf();
        let is_opentofu =
            self.setup.flags.opentofu || project.as_ref().is_some_and(|it| it.opentofu);
        let dialect = if is_opentofu { Dialect::OpenTofu } else { Dialect::Terraform };
        let is_config_outside = self.lookup.is_outside(&config, &absolute);
        let rule_home = self.lookup.rule_home(&absolute, project.as_deref());
        Ok(Assignment {
            folder,
            project,
            config,
            is_config_outside,
            dialect,
            is_root,
            home,
            rule_home,
        })
    }
}

/// The files that scopes and exclusions are matched against.
fn deciding_files(
    folder: &Folder,
    absolute: &AbsolutePath,
) -> impl Iterator<Item = AbsolutePath> + Clone {
    let alone =
        if folder.module_files().next().is_none() { folder.terragrunt_file() } else { None };
    let files = folder.module_files().map(|name| absolute.join(name));
    files.chain(alone.map(|name| absolute.join(name)))
}
