//! Reports only what is new: gathers what baselines and an earlier revision have, and keeps the
//! baselines up to date. `filter` does the subtracting.

mod baseline;
mod format;
mod reach;
mod revision;

use std::path::PathBuf;
use std::sync::Arc;

use diagnostic::{Error, Report};
use files::{AbsolutePath, FileSystem};

pub use baseline::BaselineUpdate;
pub(super) use baseline::{Named, Parsed, named};

use super::check::Examined;
use super::discover::Targets;
use super::filter::{
    Counted, Key, Known, MAX_FINDINGS_VARIABLE, Origin, RunFilter, Subtracted, Tally,
};
use super::settings::{Job, Setup};
use super::workers::Workers;
use crate::output::counted;
use baseline::Baseline;
use reach::Reach;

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

/// One run, once its modules have their settings.
pub(super) struct Run<'r> {
    pub setup: &'r Setup,
    pub workers: &'r Workers,
    pub files: &'r FileSystem,
    /// As the user gave them.
    pub targets: &'r Targets,
    /// The arguments that were deleted.
    pub absent: &'r [AbsolutePath],
    pub jobs: &'r [Job],
    pub filter: &'r RunFilter<'r>,
    /// On the findings of the whole run.
    pub limit: usize,
}

pub(super) struct Comparison<'o> {
    options: &'o KnownOptions,
    baselines: Vec<Baseline>,
    /// The faults in configs and plugins, which keep modules or rules from being checked at all.
    settings_errors: Vec<Error>,
}

impl<'o> Comparison<'o> {
    /// `report` has what planning the run had to say.
    pub(super) fn start(
        options: &'o KnownOptions,
        named: &[Named],
        parsed: &Parsed,
        run: &Run,
        report: &mut Report,
    ) -> Result<(Self, Known), Error> {
        if options.prunes && named.is_empty() {
            return Err(Error::new(
                "--prune-baseline needs a baseline; name one with --baseline, or in rlint.toml.",
            ));
        }
        let writes = options.write.is_some();
        let baselines = named.iter().map(|it| Baseline::read(it, run.files, parsed, writes));
        let baselines = baselines.collect::<Result<Vec<_>, _>>()?;
        let origin = |it: &Baseline| Origin {
            name: it.name.clone(),
            tally: if writes { None } else { Some(Arc::clone(&it.tally)) },
        };
        let mut known = Known(baselines.iter().map(origin).collect());
        if let Some(revision) = &options.revision {
            let tally = revision::tally(run, revision, &mut report.notes)?;
            known.0.push(Origin { name: revision.clone(), tally: Some(Arc::new(tally)) });
        }
        let mut settings_errors = Vec::new();
        if !baselines.is_empty() {
            let failures = run.jobs.iter().flat_map(|job| &job.profile.failures);
            settings_errors.extend(report.errors.iter().chain(failures).cloned());
            settings_errors.sort();
            settings_errors.dedup();
        }
        Ok((Self { options, baselines, settings_errors }, known))
    }

    /// Takes what is known out of the run's sorted report.
    pub(super) fn finish(
        &self,
        run: &Run,
        modules: &mut [Examined],
        report: &mut Report,
    ) -> Vec<BaselineUpdate> {
        if run.filter.known.is_empty() {
            return Vec::new();
        }
        let _span = tracing::debug_span!("subtract").entered();
        let Subtracted { found, revived } = run.filter.known.subtract(run.files, report);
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
        if matches!(run.targets, Targets::Module(_)) {
            return Vec::new();
        }
        let (obstacle, mut updates) = (obstacle(report), Vec::new());
        let has_errors = !report.errors.is_empty();
        for baseline in &self.baselines {
            let update = match &obstacle {
                Some(obstacle) => self.refuse(baseline, obstacle, report),
                None => self.update(baseline, run, modules, &found, has_errors, &mut report.notes),
            };
            match update {
                Ok(update) => updates.extend(update),
                Err(error) => report.errors.push(error),
            }
        }
        updates
    }

    fn refuse(
        &self,
        Baseline { name, .. }: &Baseline,
        obstacle: &str,
        report: &mut Report,
    ) -> Result<Option<BaselineUpdate>, Error> {
        if self.options.write.is_some() {
            report.left_out.clear();
        } else if !self.options.prunes {
            return Ok(None);
        }
        Err(Error::new(format!("The baseline {name} is not written, because {obstacle}.")))
    }

    fn update(
        &self,
        baseline: &Baseline,
        run: &Run,
        modules: &[Examined],
        found: &Tally,
        has_errors: bool,
        notes: &mut Vec<String>,
    ) -> Result<Option<BaselineUpdate>, Error> {
        let (old, name) = (&*baseline.tally, &baseline.name);
        let rewrites = self.options.write.is_some() || self.options.prunes;
        let (mut reach, mut kept, mut gone) = (None, Tally::default(), 0);
        for (place, key, count) in old.iter() {
            let mut left = count;
            let missing = count.saturating_sub(found.count(place, key));
            if missing > 0
                && (reach.get_or_insert_with(|| Reach::new(run, modules, old, has_errors)))
                    .covers(place, Key::parse(key))
            {
                left -= missing;
                gone += missing as usize;
            }
            if rewrites {
                kept.add(place, key, left);
            }
        }
        let entries = |count| counted(count, "entry", "entries");
        if self.options.write.is_some() {
            let mut added = 0;
            for (place, key, count) in found.iter() {
                let more = count.saturating_sub(kept.count(place, key));
                kept.add(place, key, more);
                added += more as usize;
            }
            let note = format!("wrote {name}: {} added, {gone} removed", entries(added));
            return baseline.update(run.files, &kept, note).map(Some);
        }
        if gone == 0 {
            return Ok(None);
        }
        if self.options.prunes {
            let note = format!("removed {} from {name}", entries(gone));
            return baseline.update(run.files, &kept, note).map(Some);
        }
        let (verb, them) = if gone == 1 { ("matches", "it") } else { ("match", "them") };
        notes.push(format!(
            "{} of {name} no longer {verb}; --prune-baseline removes {them}",
            entries(gone)
        ));
        Ok(None)
    }
}

/// Why the run cannot tell what a baseline should hold.
fn obstacle(report: &Report) -> Option<String> {
    if report.is_capped {
        Some(format!("the run reached its limit on findings; {MAX_FINDINGS_VARIABLE} raises it"))
    } else if report.errors.iter().any(|error| Counted::error(error).is_none()) {
        Some("the run has an error that is in no file".into())
    } else {
        None
    }
}
