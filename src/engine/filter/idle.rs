//! Which ignore comments hid nothing, and whether that means that they are of no use.

use diagnostic::{Checked, IdleIgnore, Needs, Subject};
use hcl::File;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Filter;
use crate::engine::settings::Profile;

/// `files` are the module's and its unit's. Others are read only if they have a finding, which must
/// not decide what is reported. `checked` is what the rules gave.
pub(crate) fn idle_ignores<'a>(
    filter: &Filter,
    files: impl Iterator<Item = &'a File>,
    subject: &Subject,
    checked: &Checked,
    has_load_errors: bool,
) -> Vec<IdleIgnore<'a>> {
    let annotations = filter.annotations.borrow();
    let mut seen = FxHashSet::default();
    let files = files.filter(|file| seen.insert(file.name()));
    let mut idle: Vec<_> = files.flat_map(|file| annotations.idle(file)).collect();
    let is_complete = !has_load_errors && checked.errors.is_empty();
    if is_complete && !idle.is_empty() {
        let mut running = running(&filter.job.profile, subject, &idle);
        // A rule that stopped may not have come to the comment.
        running.retain(|name, _| !checked.stopped.contains(name));
        for ignore in idle.iter_mut().filter(|it| is_checked_only_here(it.comment.file, subject)) {
            ignore.needs = running.get(ignore.name).copied();
        }
    }
    idle
}

/// The needs of the rules that `idle` names, of those that ran and could judge the module.
fn running(profile: &Profile, subject: &Subject, idle: &[IdleIgnore]) -> FxHashMap<String, Needs> {
    let mut names: Vec<_> = idle.iter().map(|ignore| ignore.name.to_owned()).collect();
    names.sort_unstable();
    names.dedup();
    let mut running = FxHashMap::default();
    for ruleset in &profile.rulesets {
        for listed in ruleset.rules(Some(&names)).unwrap_or_default() {
            let name = &*listed.rule.name;
            names.retain(|other| other != name);
            if listed.is_enabled && !listed.is_retired && ruleset.covers(name, subject) {
                running.insert(name.to_owned(), listed.rule.needs);
            }
        }
    }
    running
}

fn is_own(file: &File, subject: &Subject) -> bool {
    subject.written.module().shared(file).is_some()
}

/// A file that is included, linked or replaced by a generated one may need its comment elsewhere.
fn is_checked_only_here(file: &File, subject: &Subject) -> bool {
    let is_kept = || subject.completed.as_ref().is_none_or(|it| it.module().shared(file).is_some());
    let is_unit_file = subject.unit.is_some_and(|unit| {
        std::ptr::eq(unit.own().file(), file) && !unit.own().is_partial() && !unit.is_template()
    });
    (is_unit_file || (is_own(file, subject) && is_kept()))
        && !subject.sources.files().is_link(file.name().as_ref())
        && subject.shared_uses(file).is_none()
}
