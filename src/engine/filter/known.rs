//! Leaves out what a baseline or an earlier revision already has.
//!
//! A module's findings are marked as it is checked, so that they are not fixed. Several modules can
//! report in one file, so the whole run counts them again before they are dropped.

use std::collections::BTreeMap;
use std::sync::Arc;

use diagnostic::{Diagnostic, LeftOut, Report, Severity};
use files::FileSystem;

use super::tally::{Counted, KeyWriter, Tally};

/// A finding is known if any one of its origins has it.
#[derive(Default)]
pub(crate) struct Known(pub Vec<Origin>);

pub(crate) struct Origin {
    pub name: String,
    /// `None` for a baseline that is being written, which takes everything.
    pub tally: Option<Arc<Tally>>,
}

#[derive(Default)]
pub(crate) struct Subtracted {
    /// All that the report had.
    pub found: Tally,
    /// By file, the worst of the findings that only the whole run could tell to be new.
    pub revived: BTreeMap<Arc<str>, Severity>,
}

impl Known {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `findings` are in report order, so that the last of one identity are the new ones.
    pub(crate) fn mark<'d>(
        &self,
        files: &FileSystem,
        findings: impl IntoIterator<Item = &'d mut Box<Diagnostic>>,
    ) {
        if self.is_empty() {
            return;
        }
        let (mut writer, mut seen) = (KeyWriter::new(files), Tally::default());
        for finding in findings {
            finding.is_known =
                self.take(&mut seen, writer.key_of(Counted::finding(finding))).is_some();
        }
    }

    /// Takes the known findings and errors out of a sorted report.
    pub(crate) fn subtract(&self, files: &FileSystem, report: &mut Report) -> Subtracted {
        let (mut writer, mut result) = (KeyWriter::new(files), Subtracted::default());
        let Subtracted { found, revived } = &mut result;
        let mut left_out: Vec<_> = (self.0.iter())
            .map(|origin| LeftOut { origin: origin.name.clone(), findings: 0, errors: 0 })
            .collect();
        report.findings.retain(|finding| {
            if !finding.is_known {
                return true;
            }
            let origin = self.take(found, writer.key_of(Counted::finding(finding)));
            if let Some(origin) = origin {
                left_out[origin].findings += 1;
            } else {
                let file = Arc::clone(&finding.location.file);
                let worst = revived.entry(file).or_insert(finding.severity);
                *worst = finding.severity.max(*worst);
            }
            origin.is_none()
        });
        // What its module took for new may have been fixed, so it stays whatever its position.
        for finding in &mut report.findings {
            if !std::mem::take(&mut finding.is_known) {
                let (place, key) = writer.key_of(Counted::finding(finding));
                found.add(place, key, 1);
            }
        }
        report.errors.retain(|error| {
            let origin = Counted::error(error).and_then(|it| self.take(found, writer.key_of(it)));
            origin.inspect(|&origin| left_out[origin].errors += 1).is_none()
        });
        left_out.retain(|it| it.findings + it.errors > 0);
        report.left_out = left_out;
        result
    }

    /// Counts one more of an identity, and gives the first origin that has as many.
    fn take(&self, seen: &mut Tally, (place, key): (&str, &str)) -> Option<usize> {
        let count = seen.add(place, key, 1);
        let has_it = |tally: &Arc<Tally>| tally.count(place, key) >= count;
        self.0.iter().position(|origin| origin.tally.as_ref().is_none_or(has_it))
    }
}
