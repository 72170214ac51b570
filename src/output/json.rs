//! tflint's JSON report, on one line.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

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
    rule: &'a RawValue,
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
    let mut issues = serializer.serialize_seq(Some(findings.len()))?;
    // A rule's part is nearly half of an issue, so each is encoded once.
    let mut encoded_rules = FxHashMap::default();
    for finding in findings {
        let (name, link) = (&finding.rule.name, &finding.rule.link);
        let rule = Rule { name, severity: level(finding.severity), link };
        let key = (Arc::as_ptr(&finding.rule), finding.severity);
        let rule = encoded_rules.entry(key).or_insert_with(|| to_raw_value(&rule));
        issues.serialize_element(&Issue {
            rule: rule.as_deref().map_err(S::Error::custom)?,
            message: finding.text(),
            range: &finding.location,
            callers: finding.callers().collect(),
            fixable: finding.fix.is_some(),
            fixed: finding.fixed,
        })?;
    }
    issues.end()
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
