//! The limits on the number of findings.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use diagnostic::{Diagnostic, Report};

/// The environment variable that replaces both limits.
pub const MAX_FINDINGS_VARIABLE: &str = "RLINT_MAX_FINDINGS";

#[derive(Clone, Copy)]
pub(crate) struct FindingLimits {
    /// In one module.
    pub of_rule: usize,
    pub of_run: usize,
}

impl FindingLimits {
    pub(crate) fn new(chosen: Option<NonZeroUsize>) -> Self {
        let or = |default| chosen.map_or(default, NonZeroUsize::get);
        Self { of_rule: or(10_000), of_run: or(200_000) }
    }

    pub(crate) fn note_on_rule(limit: usize, rule: &str, folder: &Path) -> String {
        let folder = files::folder_in_words(folder);
        format!(
            "{rule} stopped after {limit} findings in {folder}; {MAX_FINDINGS_VARIABLE} raises the limit"
        )
    }
}

/// Keeps the findings of a run that come first in the report, in whatever order they arrive.
pub(crate) struct RunFindings {
    limit: usize,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// Each with the position of its module in the run.
    findings: Vec<(usize, Box<Diagnostic>)>,
    cut_rules: BTreeSet<String>,
}

impl RunFindings {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, kept: Mutex::default() }
    }

    /// Moves the findings out of the report of the run's `module`th module.
    pub(crate) fn take_from(&self, module: usize, report: &mut Report) {
        let findings = std::mem::take(&mut report.findings);
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.findings.extend(findings.into_iter().map(|finding| (module, finding)));
        // With some slack, so that the sorting is paid for by many findings.
        if kept.findings.len() > self.limit.saturating_add(self.limit / 4) {
            kept.cut(self.limit);
        }
    }

    pub(crate) fn into_report(self) -> Report {
        let mut kept = self.kept.into_inner().unwrap_or_else(PoisonError::into_inner);
        if kept.findings.len() > self.limit {
            kept.cut(self.limit);
        } else {
            kept.findings.sort_by_key(|&(module, _)| module);
        }
        let mut report = Report::default();
        if !kept.cut_rules.is_empty() {
            report.is_capped = true;
            let (limit, rules) = (self.limit, Vec::from_iter(kept.cut_rules).join(", "));
            report.notes.push(format!(
                "the report stops after {limit} findings, and leaves out more of {rules}; \
                 {MAX_FINDINGS_VARIABLE} raises the limit"
            ));
        }
        report.findings = kept.findings.into_iter().map(|(_, finding)| finding).collect();
        report
    }
}

impl Kept {
    /// A finding that several modules share counts once.
    fn cut(&mut self, limit: usize) {
        self.findings
            .sort_by(|(a_module, a), (b_module, b)| a.report_order(b).then(a_module.cmp(b_module)));
        self.findings.dedup_by(|(_, later), (_, earlier)| later == earlier);
        for (_, finding) in self.findings.drain(limit.min(self.findings.len())..) {
            if !self.cut_rules.contains(&*finding.rule.name) {
                self.cut_rules.insert(finding.rule.name.to_string());
            }
        }
    }
}
