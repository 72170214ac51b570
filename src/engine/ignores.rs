//! Tells `terraform_unused_ignore` which annotations hid nothing, and whose rules ran.

use std::path::Path;

use hcl::File;
use rules::{DUPLICATE_BACKEND_KEY, IdleIgnore, Subject, UNUSED_IGNORE};
use rustc_hash::FxHashSet;

use super::Job;
use super::annotations::Annotations;

/// `is_complete` says that no error kept a rule from its work.
pub fn idle<'a>(
    annotations: &Annotations<'a>,
    subject: &Subject,
    job: &Job,
    is_complete: bool,
) -> Vec<IdleIgnore<'a>> {
    let running = running(job, annotations.idle().map(|(.., rule)| rule));
    let judge = |(comment, line, rule): (hcl::Location<'a>, _, &'a str)| IdleIgnore {
        ran: is_complete && running.contains(rule) && is_checked_only_here(comment.file, subject),
        comment,
        line,
        rule,
    };
    let mut idle: Vec<_> = annotations.idle().map(judge).collect();
    // Other files are read only if they have a finding, which must not decide what is reported.
    idle.retain(|it| is_own(it.comment.file, subject) || is_of_unit(it.comment.file, subject));
    idle
}

/// Those of `names` whose findings depend on this module alone, and that ran.
fn running<'n>(job: &Job, names: impl Iterator<Item = &'n str>) -> FxHashSet<String> {
    let profile = &job.profile;
    let built_in = profile.rules.iter().map(|configured| configured.rule.name);
    let built_in = built_in.filter(|name| ![DUPLICATE_BACKEND_KEY, UNUSED_IGNORE].contains(name));
    let mut running: FxHashSet<_> = built_in.map(str::to_owned).collect();
    let others = names.filter(|name| rules::find(name).is_none());
    let others: Vec<_> = others.map(str::to_owned).collect();
    for configured in profile.plugins.iter().filter(|_| !others.is_empty()) {
        let rules = configured.plugin().rules_named(others.clone());
        let ran = rules.into_iter().flatten().filter(|rule| {
            !rule.deep && !rule.retired && profile.plugin_settings.enables(&rule.name, rule.enabled)
        });
        running.extend(ran.map(|rule| rule.name));
    }
    running
}

fn is_own(file: &File, subject: &Subject) -> bool {
    subject.evaluator.module().shared(file).is_some()
}

fn is_of_unit(file: &File, subject: &Subject) -> bool {
    let unit = subject.supplied.unit;
    unit.is_some_and(|unit| unit.scopes().any(|it| it.file().name() == file.name()))
}

/// A file that is included, linked or replaced by a generated one may need its comment elsewhere.
fn is_checked_only_here(file: &File, subject: &Subject) -> bool {
    let supplied = &subject.supplied;
    let is_kept =
        || (supplied.completed).is_none_or(|it| it.root().module().shared(file).is_some());
    let is_unit_file = supplied.unit.is_some_and(|unit| {
        std::ptr::eq(unit.own().file(), file) && !unit.own().is_partial() && !unit.is_template()
    });
    (is_unit_file || (is_own(file, subject) && is_kept())) && !Path::new(file.name()).is_symlink()
}
