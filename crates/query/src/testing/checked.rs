//! The findings of a test.

use diagnostic::carets::{LineRange, Mark};

use super::{MAIN, Test};
use crate::{Finding, Fix};

#[derive(Clone, Debug)]
pub struct Found {
    pub rule: String,
    pub message: String,
    pub file: String,
    /// Counted from 1, without the lines of carets.
    pub line: usize,
    /// The text of the finding's range.
    pub text: String,
    pub fix: Option<Fix>,
    range: LineRange,
}

impl Found {
    pub(super) fn mark(&self) -> Mark {
        Mark { range: self.range.clone(), rule: self.rule.clone(), message: self.message.clone() }
    }
}

pub struct Checked {
    /// By file and place.
    pub findings: Vec<Found>,
    test: Test,
    source: String,
}

impl Checked {
    pub(super) fn new(test: Test, source: String, findings: Vec<Finding>) -> Self {
        let found = |finding: Finding| {
            let at = finding.location.in_file().expect("a plugin reports ranges of files");
            let range = LineRange::from(at);
            Found {
                rule: finding.rule.name.to_string(),
                message: finding.message.into(),
                file: at.file.name().into(),
                line: range.line,
                text: at.file.text()[at.span].into(),
                fix: finding.fix.map(|fix| *fix),
                range,
            }
        };
        let mut findings: Vec<_> = findings.into_iter().map(found).collect();
        findings.sort_by(|a, b| a.range.cmp(&b.range));
        Self { findings, test, source }
    }

    /// Requires a finding whose message holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let messages: Vec<_> = self.findings.iter().map(|found| &found.message).collect();
        assert!(
            messages.iter().any(|message| message.contains(text)),
            "no message holds {text:?}: {messages:#?}"
        );
        self
    }

    /// Requires the fixes to turn `main.tf` into `expected`, with nothing left to fix.
    #[track_caller]
    pub fn fixes_to(self, expected: &str) -> Self {
        let mut edits: Vec<_> = self.fixes().flat_map(|fix| &fix.edits).collect();
        edits.sort_by_key(|edit| edit.span);
        let mut fixed = self.source.clone();
        for edit in edits.into_iter().rev() {
            fixed.replace_range(edit.span.range(), &edit.text);
        }
        assert_eq!(fixed, expected);
        assert_eq!(self.test.run(&fixed).fixes().count(), 0, "the fixes do not settle");
        self
    }

    fn fixes(&self) -> impl Iterator<Item = &Fix> {
        let in_main = self.findings.iter().filter(|found| found.file == MAIN);
        in_main.filter_map(|found| found.fix.as_ref())
    }
}
