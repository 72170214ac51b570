//! Runs the rulesets on each form of a module, and keeps each finding once.

use diagnostic::{Checked, Finding, Subject, View};
use rustc_hash::FxHashSet;

use crate::engine::prepare::Prepared;
use crate::engine::settings::Job;

/// One result for each of the job's rulesets.
pub(super) fn check<'a>(
    job: &'a Job,
    prepared: &'a Prepared,
    subject: &Subject<'a>,
) -> Vec<Checked<'a>> {
    let rulesets = &job.profile.rulesets;
    let mut results: Vec<_> = rulesets.iter().map(|ruleset| ruleset.check(subject)).collect();
    for variant in prepared.variants(subject) {
        for (ruleset, result) in rulesets.iter().zip(&mut results) {
            if ruleset.demands().completed_module {
                let known: FxHashSet<_> = result.findings.iter().map(identity).collect();
                let found = ruleset.check(&variant).findings.into_iter();
                result.findings.extend(found.filter(|finding| {
                    finding.rule.needs.view == View::Completed
                        && !known.contains(&identity(finding))
                }));
            }
        }
    }
    results
}

fn identity<'a>(finding: &Finding<'a>) -> (String, Option<(&'a str, hcl::Span)>) {
    (finding.rule.name.to_string(), finding.location.in_file().map(|at| (at.file.name(), at.span)))
}
