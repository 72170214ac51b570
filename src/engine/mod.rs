//! Lints modules. [`Engine::run`] takes them through these steps, each of which is a folder:
//!
//! 1. `discover` finds the modules that the arguments mean.
//! 2. `settings` gives each its config and its rulesets.
//! 3. `prepare` gives a module as Terraform would see it.
//! 4. `check` runs each rule once, and has `filter` and the redactor decide what is shown.
//! 5. `fix` repeats the last two in memory until no fix is left.
//!
//! A step uses only those before it, and a module's result depends on nothing but its `Job`. Two
//! more folders are built on those steps: `arguments` finds the modules that read a shared file,
//! and `known` gathers the findings that are not new.

mod arguments;
mod check;
mod discover;
mod filter;
pub mod fix;
mod known;
mod prepare;
mod reporting;
mod settings;
mod workers;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cloud::Cloud;
use diagnostic::{Diagnostic, Error, Report, Severity};
use files::{AbsolutePath, FileSystem};
use rules::Registry;
use rustc_hash::FxHashSet;
use tracing::debug_span;

use crate::config::Flags;
use crate::output::Format;
use crate::plugin::Spec;
use check::Checker;
use discover::GitIgnores;
pub use discover::Targets;
pub use filter::{FILE_MARKER, LINE_MARKER, MAX_FINDINGS_VARIABLE};
use filter::{FilePatterns, FindingLimits, RunFilter, RunFindings};
pub use known::{BaselineUpdate, KnownOptions};
use known::{Comparison, Run};
use prepare::Workspace;
pub use reporting::Reporting;
pub use settings::Profile;
use settings::{Planner, Setup};
pub use workers::STACK_SIZE;
use workers::Workers;

/// What holds for every run of an engine.
#[derive(Clone, Default)]
pub struct EngineOptions {
    /// The folder to work in; empty for the one where rlint started.
    pub folder: PathBuf,
    /// `--config`.
    pub config: Option<PathBuf>,
    pub flags: Flags,
    pub filter: Vec<String>,
    pub max_workers: Option<NonZeroUsize>,
    /// In place of the limits on the findings of a rule in one module, and of a run.
    pub max_findings: Option<NonZeroUsize>,
    /// Libraries that stand for the plugins of their names.
    pub native_plugins: Vec<PathBuf>,
    pub reporting: Reporting,
}

/// What one run is to do.
pub struct Request<'r> {
    pub targets: Targets,
    /// Texts to read in place of files, such as an editor's buffers.
    pub unsaved: &'r [(&'r Path, &'r str)],
    pub purpose: Purpose,
    /// Whether diagnostics need their source lines, given the format that the configs ask for.
    pub wants_excerpts: &'r dyn Fn(Option<Format>) -> bool,
    /// Whether to say which config applies to which module.
    pub explains_configs: bool,
}

pub enum Purpose {
    /// What a report has no need of is freed as each module is done, such as the edits of fixes.
    Report,
    /// The fixes are kept but not applied, and the outcome says which paths were read.
    Editor,
    Fix(fix::FixOptions),
}

#[derive(Default)]
pub struct Outcome {
    /// In report order.
    pub report: Report,
    /// Of each module that was linted: its profile, and the severity of its worst finding.
    pub modules: Vec<(Arc<Profile>, Option<Severity>)>,
    /// The report format, if every config that was read asks for the same one.
    pub format: Option<Format>,
    pub explanation: Vec<String>,
    /// What a preview of the fixes would write.
    pub changes: Vec<fix::Change>,
    pub paths_read: FxHashSet<AbsolutePath>,
    /// The baselines that apply, whether or not they could be read.
    pub baselines: Vec<AbsolutePath>,
    pub baseline_updates: Vec<BaselineUpdate>,
    /// The parsed modules, which a process that is about to end need not free.
    _workspace: Option<Workspace>,
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self { report: error.into(), ..Self::default() }
    }
}

/// It keeps the loaded plugins between runs, and reads every file again.
pub struct Engine {
    setup: Setup,
    file_patterns: FilePatterns,
    limits: FindingLimits,
    reporting: Reporting,
    baselines: known::Parsed,
    workers: Workers,
    cloud: Arc<Cloud>,
}

impl Engine {
    pub fn new(options: EngineOptions) -> Result<Self, Error> {
        let files =
            FileSystem::current().map_err(|error| Error::io("read", Path::new("."), &error))?;
        Self::with(options, files, hosted_rules::all_rules())
    }

    /// An engine for other files, or other built-in rules.
    pub fn with(
        options: EngineOptions,
        files: FileSystem,
        registry: Registry,
    ) -> Result<Self, Error> {
        let _span = debug_span!("start").entered();
        let EngineOptions {
            folder,
            config,
            flags,
            filter,
            max_workers,
            max_findings,
            native_plugins,
            reporting,
        } = options;
        let cloud = Arc::<Cloud>::default();
        let mut setup = Setup::new(files, &folder, config, flags, registry, &cloud)?;
        native_plugins.iter().try_for_each(|library| setup.load_native_plugin(library))?;
        let file_patterns = FilePatterns::new(&filter)?;
        let limits = FindingLimits::new(max_findings);
        let (baselines, workers) = (known::Parsed::default(), Workers::new(max_workers));
        Ok(Self { setup, file_patterns, limits, reporting, baselines, workers, cloud })
    }

    pub fn files(&self) -> &FileSystem {
        &self.setup.files
    }

    pub fn run(&self, request: &Request) -> Outcome {
        let mut files = self.files_for(&request.targets, request.unsaved);
        if matches!(request.purpose, Purpose::Editor) {
            files = files.recording();
        }
        let Self { setup, workers, reporting, .. } = self;
        let mut workspace = Workspace::new(files.clone());
        let deleted_in = reporting.deleted_in.as_deref();
        let arguments =
            arguments::resolve(&request.targets, deleted_in, setup, &workspace, workers);
        let mut plan = self.planner(&files, &arguments.targets).plan(workers);
        plan.report.append(arguments.report);
        let mut outcome = Outcome { format: plan.format, ..Outcome::default() };
        if request.explains_configs {
            outcome.explanation = plan.explain().collect();
        }
        if let Some(error) = plan.fatal.take() {
            return Outcome { report: error.into(), ..outcome };
        }

        let filter = RunFilter {
            file_patterns: self.file_patterns.for_one_run(),
            git_ignores: GitIgnores::default(),
            limit: self.limits.of_rule,
            least_shown: reporting.least_shown.unwrap_or(Severity::Notice),
        };
        let run = Run {
            options: &reporting.known,
            setup,
            workers,
            files: &files,
            targets: &request.targets,
            absent: &arguments.absent,
            filter: &filter,
            limit: self.limits.of_run,
        };
        let named = known::named(&run, &plan.jobs);
        outcome.baselines = named.iter().map(|it| it.path.clone()).collect();
        let comparison = match Comparison::start(&run, &named, &self.baselines, &mut plan) {
            Ok(comparison) => comparison,
            Err(error) => return Outcome { report: error.into(), ..outcome },
        };

        workspace.search_ahead(&plan.jobs, workers);
        let findings = RunFindings::new(self.limits.of_run);
        let detail = reporting.detail(request, plan.format, &comparison.known);
        let checker = Checker::new(&filter, &comparison.known, detail);
        let results = if let Purpose::Fix(options) = &request.purpose {
            let fixed = fix::run(&mut workspace, &checker, &self.workers, &plan.jobs, options);
            outcome.changes = fixed.changes;
            fixed.results
        } else {
            let _span = debug_span!("check").entered();
            self.workers.map(plan.jobs.iter_mut().enumerate(), |(index, job)| {
                let mut result = checker.check(&workspace, job);
                result.hand_over(index, &findings);
                job.module.release();
                result
            })
        };

        outcome.report = plan.report;
        // An editor's run has only one of the modules that the patterns are for.
        if !plan.jobs.is_empty() && !matches!(request.purpose, Purpose::Editor) {
            outcome.report.notes.extend(filter.file_patterns.notes());
        }
        // They are the run's, since modules share their requests.
        let cloud::Problems { errors, notes } = self.cloud.problems();
        outcome.report.errors.extend(errors.into_iter().map(Error::new));
        outcome.report.notes.extend(notes);
        let mut modules = check::gather(results, findings, &mut outcome.report);
        outcome.baseline_updates = comparison.finish(&plan.jobs, &mut modules, &mut outcome.report);
        let worst = modules.iter().map(|module| module.worst);
        outcome.modules = plan.jobs.into_iter().map(|job| job.profile).zip(worst).collect();
        Outcome {
            paths_read: workspace.files().paths_read(),
            _workspace: Some(workspace),
            ..outcome
        }
    }

    /// Ends the processes of Go plugins, as dropping the engine and its outcomes would.
    pub fn end_plugins(&self) {
        self.setup.go_sessions.end_all();
    }

    /// Takes from `diagnostics` the fixes that `--fix` would refuse.
    pub fn withhold_fixes(&self, unsaved: &[(&Path, &str)], diagnostics: &mut [Diagnostic]) {
        let workspace = Workspace::new(self.files_for(&Targets::Folder, unsaved));
        let guard = fix::Guard::default();
        for diagnostic in diagnostics {
            if guard.refusal(&workspace, diagnostic).is_some() {
                diagnostic.fix = None;
            }
        }
    }

    /// The profile of the working folder, whether or not it holds a module.
    pub fn working_profile(&self) -> Result<Arc<Profile>, Error> {
        Ok(self.planner(self.files(), &Targets::Folder).working_job()?.profile)
    }

    /// Fails if a flag names a rule that `profile` does not have.
    pub fn check_rule_flags(&self, profile: &Arc<Profile>) -> Result<(), Error> {
        settings::check_rule_flags(&self.setup.flags, std::slice::from_ref(profile)).map(drop)
    }

    /// The value of each expression in the working folder's module, and that module's faults.
    pub fn evaluate(&self, expressions: &[String]) -> Result<(Vec<String>, Report), Error> {
        let files = self.files_for(&Targets::Folder, &[]);
        let job = self.planner(&files, &Targets::Folder).working_job()?;
        Ok(check::evaluate(&Workspace::new(files), &job, expressions))
    }

    /// Runs the working folder's house rules on their examples; with `--only`, just those rules.
    pub fn test_rules(&self) -> Result<Report, Error> {
        let settings::Job { profile, .. } =
            self.planner(self.files(), &Targets::Folder).working_job_with_failures()?;
        if profile.failures.is_empty() {
            self.check_rule_flags(&profile)?;
        }
        let (only, mut chosen) = (&self.setup.flags.only, profile.house_rules.clone());
        chosen.retain(|rule| only.is_empty() || only.iter().any(|name| *name == rule.info.name));
        let mut report = rules::house::test_examples(&chosen, &profile.schemas);
        report.errors.extend_from_slice(&profile.failures);
        report.sort();
        Ok(report)
    }

    /// The config files that apply to the targets. It fails if one of them may not be written.
    pub fn config_paths(&self, targets: &Targets) -> Result<BTreeSet<PathBuf>, Error> {
        self.planner(self.files(), targets).config_paths(&self.workers)
    }

    /// The plugins that the targets' configs enable, without loading them.
    pub fn plugins(&self, targets: &Targets) -> Result<Vec<Spec>, Error> {
        self.planner(self.files(), targets).plugins(&self.workers)
    }

    fn planner<'p>(&'p self, files: &'p FileSystem, targets: &'p Targets) -> Planner<'p> {
        Planner::new(&self.setup, files, targets)
    }

    fn files_for(&self, targets: &Targets, unsaved: &[(&Path, &str)]) -> FileSystem {
        let mut files = self.setup.files_for(self.files(), targets);
        for &(path, text) in unsaved {
            files.set_text(path, text);
        }
        files
    }
}
