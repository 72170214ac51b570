//! SARIF 2.1.0, with one run for findings and one for errors.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{error_name, name};
use crate::report::{Location, Report, Severity};

const SCHEMA: &str = "https://raw.githubusercontent.com/oasis-tcs/sarif-spec/main/sarif-2.1/schema/sarif-schema-2.1.0.json";

/// What a file name may not hold once it is a URI.
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<'a> {
    version: &'a str,
    #[serde(rename = "$schema")]
    schema: &'a str,
    runs: [Run<'a>; 2],
}

#[derive(Serialize)]
struct Run<'a> {
    tool: Value,
    #[serde(serialize_with = "results")]
    results: Vec<(usize, Entry<'a>)>,
}

/// A finding or an error.
struct Entry<'a> {
    rule: &'a str,
    summary: &'a str,
    link: &'a str,
    severity: Severity,
    message: &'a str,
    location: Option<&'a Location>,
    with_bytes: bool,
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let findings = report.findings.iter().map(|finding| Entry {
        rule: &finding.rule.name,
        summary: &finding.rule.summary,
        link: &finding.rule.link,
        severity: finding.severity,
        message: &finding.message,
        location: Some(&finding.location),
        with_bytes: false,
    });
    let errors = report.errors.iter().map(|error| Entry {
        rule: error_name(error),
        summary: "",
        link: "",
        severity: Severity::Error,
        message: &error.message,
        location: error.place.as_ref().map(|place| &place.location),
        with_bytes: true,
    });
    let runs = [run("rlint", findings), run("rlint-errors", errors)];
    serde_json::to_writer_pretty(&mut *out, &Log { version: "2.1.0", schema: SCHEMA, runs })?;
    writeln!(out)
}

/// Lists the rules that fired, and pairs each entry with its rule's index in that list.
fn run<'a>(driver: &str, entries: impl Iterator<Item = Entry<'a>>) -> Run<'a> {
    let mut rules: Vec<Value> = Vec::new();
    let mut indexes = rustc_hash::FxHashMap::default();
    let mut results = Vec::new();
    for entry in entries {
        let index = *indexes.entry(entry.rule).or_insert_with(|| {
            let mut rule = json!({"id": entry.rule, "shortDescription": {"text": entry.summary}});
            if !entry.link.is_empty() {
                rule["helpUri"] = entry.link.into();
            }
            rules.push(rule);
            rules.len() - 1
        });
        results.push((index, entry));
    }
    let tool = json!({"driver": {"name": driver, "version": crate::VERSION, "rules": rules}});
    Run { tool, results }
}

fn results<S: Serializer>(entries: &[(usize, Entry)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(entries.iter().map(|(index, entry)| {
        let mut result = json!({
            "ruleId": entry.rule,
            "ruleIndex": index,
            "level": if entry.severity == Severity::Notice { "note" } else { name(entry.severity) },
            "message": {"text": entry.message},
        });
        if let Some(location) = entry.location.filter(|location| !location.file.is_empty()) {
            let physical = physical_location(location, entry.with_bytes);
            result["locations"] = json!([{"physicalLocation": physical}]);
        }
        result
    }))
}

fn physical_location(location: &Location, with_bytes: bool) -> Value {
    let uri = utf8_percent_encode(&location.file, RESERVED).to_string();
    let mut physical = json!({"artifactLocation": {"uri": uri}});
    let Location { start, end, bytes, .. } = location;
    // SARIF has no line 0, which is how a range in an absent file ends.
    if start < end {
        let region = &mut physical["region"];
        *region = json!({
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        });
        if with_bytes {
            region["byteOffset"] = bytes.start.into();
            region["byteLength"] = bytes.range().len().into();
        }
    }
    physical
}
