//! The last line of the report for people.

use diagnostic::{Diagnostic, LeftOut, Report, Safety, Severity};

use super::{name, printable};

const FIXED: &str = "fixed";
const FIXABLE: &str = "fixable with --fix";
const UNSAFELY_FIXABLE: &str = "fixable with --fix --unsafe-fixes";

pub(super) fn fix_state(finding: &Diagnostic) -> Option<&'static str> {
    finding.fix.as_ref().map(|fix| match fix.safety {
        _ if finding.fixed => FIXED,
        Safety::Safe => FIXABLE,
        Safety::Unsafe => UNSAFELY_FIXABLE,
    })
}

/// Such as `1 entry` or `2 entries`.
pub fn counted(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

fn count(number: usize, noun: &str) -> String {
    counted(number, noun, &format!("{noun}s"))
}

/// A clean run says nothing, and one error that kept rlint from starting speaks for itself.
pub(super) fn is_due(report: &Report) -> bool {
    let errors = report.errors.len();
    !report.findings.is_empty()
        || !report.left_out.is_empty()
        || errors > usize::from(report.extent.modules == 0)
}

/// For example `3 findings in 2 files: 1 error, 2 warnings; 1 fixed; 1 error of the run`.
pub(super) fn line(report: &Report) -> String {
    let mut parts = match (report.findings.is_empty(), report.left_out.is_empty()) {
        (true, true) => vec!["No findings".into()],
        (true, false) => vec!["No new findings".into()],
        (false, _) => findings(&report.findings),
    };
    if !report.errors.is_empty() {
        parts.push(format!("{} of the run", count(report.errors.len(), "error")));
    }
    for LeftOut { origin, findings, errors } in &report.left_out {
        let kinds = [(*findings, "finding"), (*errors, "error")].into_iter();
        let kinds: Vec<_> =
            kinds.filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun)).collect();
        parts.push(format!("{} already in {}", kinds.join(" and "), printable(origin)));
    }
    parts.join("; ")
}

fn findings(findings: &[Box<Diagnostic>]) -> Vec<String> {
    let files = findings.chunk_by(|a, b| a.location.file == b.location.file).count();
    let severities: Vec<_> = [Severity::Error, Severity::Warning, Severity::Notice]
        .into_iter()
        .filter_map(|severity| {
            let number = findings.iter().filter(|finding| finding.severity == severity).count();
            (number > 0).then(|| count(number, name(severity)))
        })
        .collect();
    let fixes = [FIXED, FIXABLE, UNSAFELY_FIXABLE].into_iter().filter_map(|state| {
        let number = findings.iter().filter(|finding| fix_state(finding) == Some(state)).count();
        (number > 0).then(|| format!("{number} {state}"))
    });
    let (findings, files) = (count(findings.len(), "finding"), count(files, "file"));
    [format!("{findings} in {files}: {}", severities.join(", "))].into_iter().chain(fixes).collect()
}
