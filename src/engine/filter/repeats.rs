//! Keeps two rulesets from reporting one mistake.

use std::cmp::Reverse;

use diagnostic::{Checked, Finding, Severity};

/// Drops the findings that [give way](diagnostic::Needs::gives_way) where another ruleset has an
/// error about the same text. `checked` has one entry for each ruleset.
pub(crate) fn drop_repeats(checked: &mut [Checked]) {
    let gives_way = |finding: &Finding| finding.rule.needs.gives_way;
    drop_beside(checked, |finding| gives_way(finding) && !finding.is_distinct, |_| true);
    drop_beside(checked, gives_way, |error| error.rule.needs.prevails);
}

fn drop_beside(
    checked: &mut [Checked],
    gives_way: impl Fn(&Finding) -> bool + Copy,
    counts: impl Fn(&Finding) -> bool,
) {
    for own in 0..checked.len() {
        if !checked[own].findings.iter().any(gives_way) {
            continue;
        }
        let others = checked.iter().enumerate().filter(|&(index, _)| index != own);
        let errors = others
            .flat_map(|(_, it)| &it.findings)
            .filter(|it| it.severity == Severity::Error && counts(it));
        let places = errors.filter_map(|error| error.location.in_file());
        let mut refused: Vec<_> = places.map(|at| (at.file.name(), at.span)).collect();
        // With only the outermost of nested spans, an overlap can only be with a neighbour.
        refused.sort_unstable_by_key(|&(file, span)| (file, span.start, Reverse(span.end)));
        refused.dedup_by(|inner, outer| inner.0 == outer.0 && outer.1.contains(inner.1));
        let is_refused = |at: hcl::Location| {
            let place = (at.file.name(), at.span.start);
            let next = refused.partition_point(|&(file, span)| (file, span.start) < place);
            refused[next.saturating_sub(1)..].iter().take(2).any(|&(file, span)| {
                file == at.file.name() && (span.contains(at.span) || at.span.contains(span))
            })
        };
        checked[own]
            .findings
            .retain(|it| !(gives_way(it) && it.location.in_file().is_some_and(is_refused)));
    }
}
