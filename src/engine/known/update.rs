//! Works out what each baseline should hold after a run.

use std::cell::LazyCell;

use diagnostic::{Error, Report};

use super::Run;
use super::baseline::{Baseline, BaselineUpdate};
use super::reach::Reach;
use crate::engine::check::Examined;
use crate::engine::filter::{Counted, Key, MAX_FINDINGS_VARIABLE, Tally};
use crate::engine::settings::Job;
use crate::output::counted;

/// `found` is all that the run found, and `report` has only what is new of that.
pub(super) fn all(
    run: &Run,
    baselines: &[Baseline],
    jobs: &[Job],
    modules: &[Examined],
    found: &Tally,
    report: &mut Report,
) -> Vec<BaselineUpdate> {
    let (writes, prunes) = (run.options.write.is_some(), run.options.prunes);
    if let Some(obstacle) = obstacle(report) {
        if writes {
            report.left_out.clear();
        }
        if writes || prunes {
            report.errors.extend(baselines.iter().map(|Baseline { name, .. }| {
                Error::new(format!("The baseline {name} is not written, because {obstacle}."))
            }));
        }
        return Vec::new();
    }
    let (has_errors, mut updates) = (!report.errors.is_empty(), Vec::new());
    for baseline in baselines {
        let (old, name) = (&*baseline.tally, &baseline.name);
        let mut reach = LazyCell::new(|| Reach::new(run, jobs, modules, old, has_errors));
        let gone = gone(old, found, |place, key| reach.covers(place, key));
        let removed = gone.total();
        let update = if writes {
            let (tally, added) = with_all_of(without(old, &gone), found);
            let note = format!("wrote {name}: {} added, {removed} removed", entries(added));
            baseline.update(run.files, &tally, note)
        } else if removed == 0 {
            continue;
        } else if prunes {
            let note = format!("removed {} from {name}", entries(removed));
            baseline.update(run.files, &without(old, &gone), note)
        } else {
            let (verb, them) = if removed == 1 { ("matches", "it") } else { ("match", "them") };
            report.notes.push(format!(
                "{} of {name} no longer {verb}; --prune-baseline removes {them}",
                entries(removed)
            ));
            continue;
        };
        match update {
            Ok(update) => updates.push(update),
            Err(error) => report.errors.push(error),
        }
    }
    updates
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

/// What `old` has beyond `found`, as far as the run `covers` it.
fn gone(old: &Tally, found: &Tally, mut covers: impl FnMut(&str, Key) -> bool) -> Tally {
    let mut gone = Tally::default();
    for (place, key, count) in old.iter() {
        let missing = count.saturating_sub(found.count(place, key));
        if missing > 0 && covers(place, Key::parse(key)) {
            gone.add(place, key, missing);
        }
    }
    gone
}

fn without(old: &Tally, gone: &Tally) -> Tally {
    let mut kept = Tally::default();
    for (place, key, count) in old.iter() {
        kept.add(place, key, count - gone.count(place, key));
    }
    kept
}

/// Also gives how many that adds.
fn with_all_of(mut kept: Tally, found: &Tally) -> (Tally, usize) {
    let before = kept.total();
    for (place, key, count) in found.iter() {
        kept.add(place, key, count.saturating_sub(kept.count(place, key)));
    }
    let added = kept.total() - before;
    (kept, added)
}

fn entries(count: usize) -> String {
    counted(count, "entry", "entries")
}
