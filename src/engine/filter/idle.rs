//! Which ignore comments hid nothing, and whether that means that they are of no use.

use diagnostic::{IdleIgnore, Needs, Subject};
use hcl::File;
use rustc_hash::FxHashMap;

use super::annotations::Annotations;
use crate::engine::settings::Profile;

/// `is_complete` says that no error kept a rule from its work.
pub(crate) fn idle_ignores<'a>(
    annotations: &Annotations<'a>,
    subject: &Subject,
    profile: &Profile,
    is_complete: bool,
) -> Vec<IdleIgnore<'a>> {
    // Other files are read only if they have a finding, which must not decide what is reported.
    let is_always_read = |file| is_own(file, subject) || is_of_unit(file, subject);
    let mut idle: Vec<_> =
        annotations.idle().filter(|it| is_always_read(it.comment.file)).collect();
    if is_complete && !idle.is_empty() {
        let running = running(profile, subject, &idle);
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

fn is_of_unit(file: &File, subject: &Subject) -> bool {
    subject.unit.is_some_and(|unit| unit.scopes().any(|it| it.file().name() == file.name()))
}

/// A file that is included, linked or replaced by a generated one may need its comment elsewhere.
fn is_checked_only_here(file: &File, subject: &Subject) -> bool {
    let is_kept = || subject.completed.as_ref().is_none_or(|it| it.module().shared(file).is_some());
    let is_unit_file = subject.unit.is_some_and(|unit| {
        std::ptr::eq(unit.own().file(), file) && !unit.own().is_partial() && !unit.is_template()
    });
    (is_unit_file || (is_own(file, subject) && is_kept()))
        && !subject.sources.files().is_link(file.name().as_ref())
}
