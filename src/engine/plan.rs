//! Decides which modules to lint, and with which config each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use terraform::terragrunt::UNIT_FILE;

use super::discover::{Content, discover};
use super::units::Role;
use super::{Engine, Folder, Profile, Targets};
use crate::config::{Choice, Project};
use crate::output::Format;
use crate::plugin::Spec;
use crate::report::{Error, Report};

/// A module and the settings files that apply to it.
pub struct Assignment {
    pub folder: Folder,
    pub project: Option<Arc<Project>>,
    pub config: Choice,
    /// The folder that tflint would run in, which decides where plugins are.
    pub(super) home: PathBuf,
}

impl Assignment {
    /// Frees the lists and paths that only planning and checking read.
    pub(super) fn release(&mut self) {
        (self.folder.files, self.home, self.config.path, self.config.passed_over) =
            Default::default();
    }
}

pub struct Job {
    pub module: Assignment,
    pub profile: Arc<Profile>,
    pub(super) role: Role,
}

#[derive(Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
    /// Each profile of the jobs once.
    pub profiles: Vec<Arc<Profile>>,
    /// The report format, if every config that was read asks for the same one.
    pub format: Option<Format>,
    /// The modules whose files are all excluded.
    pub excluded: Vec<PathBuf>,
    /// Why other modules have no job, and notes on the run as a whole.
    pub report: Report,
}

impl Plan {
    /// Which config applies to which module, and why.
    pub fn explain(&self) -> impl Iterator<Item = String> {
        let linted = self.jobs.iter().map(|Job { module, .. }| {
            let (folder, Choice { path, reason, .. }) =
                (module.folder.path.display(), &module.config);
            let config = path.as_deref().unwrap_or(Path::new("the defaults")).display();
            let project = module.project.as_ref().map(|it| format!(" and {}", it.path.display()));
            format!("{folder}: {config} ({reason}){}", project.unwrap_or_default())
        });
        linted.chain(self.excluded.iter().map(|folder| format!("{}: excluded", folder.display())))
    }
}

impl Engine {
    pub fn plan(&mut self, targets: &Targets) -> Plan {
        let mut plan = Plan::default();
        for module in self.assign_all(targets, &mut plan) {
            match self.job(module) {
                Ok(job) => plan.jobs.push(job),
                Err(error) => plan.report.errors.push(error),
            }
        }
        // Neighbours call the same modules, which are then still in the cache.
        plan.jobs
            .sort_by(|a, b| a.module.folder.path.as_os_str().cmp(b.module.folder.path.as_os_str()));
        let tops = match targets {
            Targets::Paths(paths) => paths.iter().map(|path| self.folder.join(path)).collect(),
            Targets::Folder | Targets::Recursive => vec![self.folder.clone()],
        };
        self.survey_units(&mut plan.jobs, tops);
        self.lookup.forget();
        plan.format = self.profiles.common_format();
        plan.profiles = self.profiles.resolved().collect();
        plan.report.notes.extend(plan.profiles.iter().flat_map(|profile| profile.notes.clone()));
        if matches!(targets, Targets::Recursive) {
            plan.report.notes.extend(passed_over_note(&plan.jobs));
        }
        plan
    }

    /// The job that a file argument in `folder` would give, where the files from
    /// [`Engine::set_text`] count too. There is none if the folder is excluded or holds no module.
    pub fn module_job(&mut self, folder: &Path) -> Result<Option<Job>, Error> {
        let files = self.terraform_sources.list(folder);
        let mut files = files.map_err(|error| Error::io("read", folder, &error))?;
        files.sort_unstable();
        files.dedup();
        let folder = Folder { path: folder.to_owned(), files, subfolders: Vec::new() };
        if folder.module_files().next().is_none() {
            return Ok(None);
        }
        let module = self.assign_unless_excluded(folder, &Targets::Paths(Vec::new()))?;
        let mut job = module.map(|module| self.job(module)).transpose()?;
        let tops = job.iter().map(|it| it.module.folder.path.clone()).collect();
        self.survey_units(job.as_mut_slice(), tops);
        Ok(job)
    }

    /// The job for the working folder, whether or not it holds a module.
    pub fn working_job(&mut self) -> Result<Job, Error> {
        let module = self.assign(Folder::read(&self.folder)?, &Targets::Folder)?;
        let job = self.job(module)?;
        job.profile.failures.first().cloned().map_or(Ok(job), Err)
    }

    /// The config files that apply to the targets.
    pub fn config_paths(&mut self, targets: &Targets) -> Result<BTreeSet<PathBuf>, Error> {
        let modules = self.assign_or_fail(targets)?;
        Ok(modules.into_iter().filter_map(|module| module.config.path).collect())
    }

    /// The plugins that the targets' configs enable, without loading them.
    pub fn plugins(&mut self, targets: &Targets) -> Result<Vec<Spec>, Error> {
        let mut specs = Vec::new();
        for module in self.assign_or_fail(targets)? {
            for spec in self.profiles.plugins(&module)? {
                if !specs.contains(&spec) {
                    specs.push(spec);
                }
            }
        }
        Ok(specs)
    }

    fn job(&mut self, module: Assignment) -> Result<Job, Error> {
        Ok(Job { profile: self.profiles.resolve(&module)?, module, role: Role::default() })
    }

    fn assign_or_fail(&mut self, targets: &Targets) -> Result<Vec<Assignment>, Error> {
        let mut plan = Plan::default();
        let modules = self.assign_all(targets, &mut plan);
        plan.report.errors.into_iter().next().map_or(Ok(modules), Err)
    }

    /// The modules to lint. What is left out goes to `plan`.
    fn assign_all(&mut self, targets: &Targets, plan: &mut Plan) -> Vec<Assignment> {
        let found = discover(targets, &self.folder, &self.start, &self.workers);
        plan.report.errors = found.errors;
        let mut found_nothing = plan.report.errors.is_empty();
        let mut modules = Vec::new();
        for (mut folder, content) in found.folders {
            self.lookup.learn(&self.start.absolute(&folder.path), &|name| folder.has(name));
            folder.subfolders = Vec::new();
            let is_wanted = content == Content::Module
                || (content == Content::Unit && self.reads_unit_in(&folder, targets));
            found_nothing &= !is_wanted;
            // As in tflint, a bad config is an error even with nothing to lint.
            if !is_wanted && !matches!(targets, Targets::Folder) {
                continue;
            }
            let path = folder.path.clone();
            match self.assign_unless_excluded(folder, targets) {
                Ok(Some(module)) => modules.push(module),
                Ok(None) => plan.excluded.push(path),
                Err(error) => plan.report.errors.push(error),
            }
        }
        if found_nothing {
            let note = nothing_found_note(targets, &self.folder);
            plan.report.notes.push(note);
        }
        modules
    }

    /// Whether the folder's settings enable a rule that has use for its `terragrunt.hcl`.
    fn reads_unit_in(&mut self, folder: &Folder, targets: &Targets) -> bool {
        match self.assign(folder.clone(), targets) {
            Ok(module) => self.profiles.has_strict_rules(&module),
            Err(_) => self.profiles.flags.strict,
        }
    }

    fn assign_unless_excluded(
        &mut self,
        folder: Folder,
        targets: &Targets,
    ) -> Result<Option<Assignment>, Error> {
        let absolute = self.start.absolute(&folder.path);
        let project = self.lookup.project(&absolute)?;
        let mut files = deciding_files(&folder, &absolute).peekable();
        let excluded = project.is_some_and(|project| {
            files.peek().is_some() && files.all(|file| project.excludes(&file))
        });
        drop(files);
        (!excluded).then(|| self.assign(folder, targets)).transpose()
    }

    fn assign(&mut self, folder: Folder, targets: &Targets) -> Result<Assignment, Error> {
        let absolute = self.start.absolute(&folder.path);
        let project = self.lookup.project(&absolute)?;
        let files = deciding_files(&folder, &absolute);
        let has_paths = matches!(targets, Targets::Paths(_));
        let config = self.lookup.config(&absolute, files, project.as_deref(), has_paths)?;
        let home = if has_paths { &self.folder } else { &folder.path }.clone();
        Ok(Assignment { folder, project, config, home })
    }
}

/// The files that scopes and exclusions are matched against.
fn deciding_files(folder: &Folder, absolute: &Path) -> impl Iterator<Item = PathBuf> + Clone {
    let is_bare_unit = folder.has_unit_file() && folder.module_files().next().is_none();
    let files = folder.module_files().map(|name| absolute.join(name));
    files.chain(is_bare_unit.then(|| absolute.join(UNIT_FILE)))
}

fn nothing_found_note(targets: &Targets, working: &Path) -> String {
    let place = working.display();
    match targets {
        Targets::Folder => {
            format!("no Terraform file in `{place}`; `rlint {place}` lints the folders beneath it")
        }
        Targets::Recursive => format!("no Terraform file in or beneath `{place}`"),
        Targets::Paths(_) => "no Terraform file at the given paths".into(),
    }
}

fn passed_over_note(jobs: &[Job]) -> Option<String> {
    let mut modules = jobs.iter().map(|job| &job.module);
    modules.find_map(|Assignment { folder, config, .. }| {
        Some(format!(
            "{} does not apply to modules beneath it, such as {}, because --recursive looks up \
             configs as tflint does; pass a folder, as in `rlint .`, to use the nearest config",
            config.passed_over.as_ref()?.display(),
            folder.path.display()
        ))
    })
}
