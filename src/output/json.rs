//! tflint's JSON report, on one line.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::level;
use diagnostic::{Diagnostic, Error, Location, Report};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(serialize_with = "issues")]
    issues: &'a [Box<Diagnostic>],
    errors: Vec<ErrorEntry<'a>>,
}

#[derive(Serialize)]
struct Issue<'a> {
    rule: Rule<'a>,
    message: Cow<'a, str>,
    range: &'a Location,
    callers: Vec<&'a Location>,
    fixable: bool,
    fixed: bool,
}

#[derive(Serialize)]
struct Rule<'a> {
    name: &'a str,
    severity: &'a str,
    link: &'a str,
}

#[derive(Serialize)]
struct ErrorEntry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    message: &'a str,
    severity: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<&'a Location>,
}

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let errors = report.errors.iter().map(error_entry).collect();
    serde_json::to_writer(&mut *out, &Document { issues: &report.findings, errors })?;
    writeln!(out)
}

fn issues<S: Serializer>(findings: &[Box<Diagnostic>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.iter().map(|finding| Issue {
        rule: Rule {
            name: &finding.rule.name,
            severity: level(finding.severity),
            link: &finding.rule.link,
        },
        message: finding.text(),
        range: &finding.location,
        callers: finding.callers().collect(),
        fixable: finding.fix.is_some(),
        fixed: finding.fixed,
    }))
}

fn error_entry(error: &Error) -> ErrorEntry<'_> {
    let place = error.place.as_deref();
    ErrorEntry {
        summary: place.map(|place| &*place.summary),
        message: &error.message,
        severity: "error",
        range: place.map(|place| &place.location),
    }
}
