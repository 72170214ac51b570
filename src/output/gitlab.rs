//! GitLab's Code Quality report.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serializer;
use serde_json::json;

use super::{error_name, fingerprint};
use diagnostic::{Report, Severity};

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let findings = report.findings.iter().map(|finding| {
        let severity = match finding.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Notice => "info",
        };
        (&*finding.rule.name, severity, finding.text(), Some(&finding.location))
    });
    let errors = report.errors.iter().map(|error| {
        let location = error.place.as_ref().map(|place| &place.location);
        (error_name(error), "blocker", error.message.as_str().into(), location)
    });

    let mut repeats = FxHashMap::default();
    let entries = findings.chain(errors).map(|(check, severity, message, location)| {
        // GitLab refuses an entry with no path or line.
        let path = location.map(|at| &*at.file).filter(|file| !file.is_empty()).unwrap_or(".");
        let line = location.map_or(1, |at| at.start.line.max(1));
        let repeat: &mut u32 = repeats.entry((check, path, message.clone())).or_default();
        *repeat += 1;
        // GitLab compares branches by fingerprint, so it leaves out the line: moved code is not new.
        let fingerprint = fingerprint::hash(&[check, path, &message, &repeat.to_string()]);
        json!({
            "description": message,
            "check_name": check,
            "fingerprint": fingerprint,
            "severity": severity,
            "location": {"path": path, "lines": {"begin": line}},
        })
    });
    serde_json::Serializer::new(&mut *out).collect_seq(entries)?;
    writeln!(out)
}
