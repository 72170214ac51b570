//! Reports only what is new: gathers what baselines and an earlier revision have, and keeps the
//! baselines up to date. `filter` does the subtracting.

mod baseline;
mod format;
mod reach;
mod revision;
mod update;

use std::path::PathBuf;
use std::sync::Arc;

use diagnostic::{Error, Report};
use files::{AbsolutePath, FileSystem};

pub use baseline::BaselineUpdate;
pub(super) use baseline::{Named, Parsed, named};

use super::check::Examined;
use super::discover::Targets;
use super::filter::{Counted, Known, Origin, RunFilter, Subtracted};
use super::settings::{Job, Plan, Setup};
use super::workers::Workers;
use baseline::Baseline;

/// What does not count as new. Paths start in the working folder.
#[derive(Clone, Default)]
pub struct KnownOptions {
    /// In place of those that `rlint.toml` names.
    pub baseline: Option<PathBuf>,
    /// The baseline that is to take all that the run finds. No other applies then.
    pub write: Option<PathBuf>,
    pub prunes: bool,
    pub revision: Option<String>,
}

/// What one run starts from.
pub(super) struct Run<'r> {
    pub options: &'r KnownOptions,
    pub setup: &'r Setup,
    pub workers: &'r Workers,
    pub files: &'r FileSystem,
    /// As the user gave them.
    pub targets: &'r Targets,
    /// The arguments that were deleted.
    pub absent: &'r [AbsolutePath],
    pub filter: &'r RunFilter<'r>,
    /// On the findings of the whole run.
    pub limit: usize,
}

pub(super) struct Comparison<'r> {
    run: &'r Run<'r>,
    pub known: Known,
    baselines: Vec<Baseline>,
    /// The faults in configs and plugins, which keep modules or rules from being checked at all.
    settings_errors: Vec<Error>,
}

impl<'r> Comparison<'r> {
    pub(super) fn start(
        run: &'r Run<'r>,
        named: &[Named],
        parsed: &Parsed,
        Plan { jobs, report, .. }: &mut Plan,
    ) -> Result<Self, Error> {
        if run.options.prunes && named.is_empty() {
            return Err(Error::new(
                "--prune-baseline needs a baseline; name one with --baseline, or in rlint.toml.",
            ));
        }
        let writes = run.options.write.is_some();
        let baselines = named.iter().map(|it| Baseline::read(it, run.files, parsed, writes));
        let baselines = baselines.collect::<Result<Vec<_>, _>>()?;
        let origin = |it: &Baseline| Origin {
            name: it.name.clone(),
            tally: if writes { None } else { Some(Arc::clone(&it.tally)) },
        };
        let mut known = Known(baselines.iter().map(origin).collect());
        if let Some(revision) = &run.options.revision {
            let tally = revision::tally(run, jobs, revision, &mut report.notes)?;
            known.0.push(Origin { name: revision.clone(), tally: Some(Arc::new(tally)) });
        }
        let mut settings_errors = Vec::new();
        if !baselines.is_empty() {
            let failures = jobs.iter().flat_map(|job| &job.profile.failures);
            settings_errors.extend(report.errors.iter().chain(failures).cloned());
            settings_errors.sort();
            settings_errors.dedup();
        }
        Ok(Self { run, known, baselines, settings_errors })
    }

    /// Takes what is known out of the run's sorted report.
    pub(super) fn finish(
        &self,
        jobs: &[Job],
        modules: &mut [Examined],
        report: &mut Report,
    ) -> Vec<BaselineUpdate> {
        if self.known.is_empty() {
            return Vec::new();
        }
        let _span = tracing::debug_span!("subtract").entered();
        let Subtracted { found, revived } = self.known.subtract(self.run.files, report);
        for (file, severity) in revived {
            let reads =
                |it: &Examined| it.inventory.iter().flat_map(|it| it.files()).any(|it| *it == file);
            let has_reader = modules.iter().any(reads);
            for module in modules.iter_mut().filter(|module| !has_reader || reads(module)) {
                module.worst = module.worst.max(Some(severity));
            }
        }
        for error in self.settings_errors.iter().filter(|it| !report.errors.contains(it)) {
            report.notes.extend(Counted::error(error).map(|Counted { file, .. }| {
                format!("{file} has a known error, so some modules or rules are not checked")
            }));
        }
        report.notes.dedup();
        // An editor would hear of the entries that are gone at every keystroke.
        if matches!(self.run.targets, Targets::Module(_)) {
            return Vec::new();
        }
        update::all(self.run, &self.baselines, jobs, modules, &found, report)
    }
}
