//! SARIF 2.1.0, with one run for findings and one for errors. Numbers name its sections.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::fingerprint::Fingerprints;
use super::{error_name, name, plain_text};
use diagnostic::{Error, Identity, Location, Report, RuleInfo, Severity};
use files::{FileSystem, path_text};

const SCHEMA: &str = "https://raw.githubusercontent.com/oasis-tcs/sarif-spec/main/sarif-2.1/schema/sarif-schema-2.1.0.json";

/// What a file name may not hold once it is a URI.
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// GitHub takes no longer description of a rule.
const DESCRIPTION_CHARACTERS: usize = 1000;
const ERROR_HELP: &str =
    "This error kept rlint from checking everything. Its message has the cause.";

#[derive(Serialize)]
struct Log<'a> {
    version: &'a str,
    #[serde(rename = "$schema")]
    schema: &'a str,
    runs: [Run<'a>; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    invocations: Vec<Value>,
    column_kind: &'a str,
    #[serde(serialize_with = "results")]
    results: Vec<(usize, Entry<'a>)>,
}

/// A finding, or an error in a file.
struct Entry<'a> {
    id: &'a str,
    /// Nothing for an error.
    rule: Option<&'a RuleInfo>,
    severity: Severity,
    message: Cow<'a, str>,
    location: &'a Location,
    identity: Option<&'a Identity>,
}

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let findings = report.findings.iter().map(|finding| Entry {
        id: &finding.rule.name,
        rule: Some(&finding.rule),
        severity: finding.severity,
        message: finding.text(),
        location: &finding.location,
        identity: finding.identity.as_deref(),
    });
    let errors = report.errors.iter().filter_map(|error| {
        Some(Entry {
            id: error_name(error),
            rule: None,
            severity: Severity::Error,
            message: Cow::from(&error.message),
            location: place_in_file(error)?,
            identity: error.place.as_ref()?.identity.as_deref(),
        })
    });
    let errors = Run { invocations: vec![invocation(report)], ..run("rlint-errors", errors) };
    let runs = [run("rlint", findings), errors];
    serde_json::to_writer_pretty(&mut *out, &Log { version: "2.1.0", schema: SCHEMA, runs })?;
    writeln!(out)
}

fn place_in_file(error: &Error) -> Option<&Location> {
    let location = &error.place.as_ref()?.location;
    if location.file.is_empty() { None } else { Some(location) }
}

/// Holds the errors that are in no file, since GitHub refuses a log with such a result.
fn invocation(report: &Report) -> Value {
    let unplaced = report.errors.iter().filter(|error| place_in_file(error).is_none());
    let notification = |error: &Error| {
        let text = match &error.place {
            Some(place) => format!("{}. {}", place.summary, error.message),
            None => error.message.clone(),
        };
        json!({"level": "error", "message": message(&text)})
    };
    let notifications: Vec<_> = unplaced.map(notification).collect();
    // GitHub takes no results from a failed run, so only one that has none is called that.
    let has_results = !report.findings.is_empty() || report.errors.len() > notifications.len();
    json!({
        "executionSuccessful": has_results || notifications.is_empty(),
        "toolExecutionNotifications": notifications,
    })
}

/// Lists the rules that fired, and pairs each entry with its rule's index in that list.
fn run<'a>(driver: &str, entries: impl Iterator<Item = Entry<'a>>) -> Run<'a> {
    let mut rules = Vec::new();
    let mut indexes = rustc_hash::FxHashMap::default();
    let mut results = Vec::new();
    for entry in entries {
        let index = *indexes.entry(entry.id).or_insert_with(|| {
            rules.push(entry.rule.map_or_else(|| describe_error(entry.id), describe_rule));
            rules.len() - 1
        });
        results.push((index, entry));
    }
    let tool = json!({"driver": {"name": driver, "version": crate::VERSION, "rules": rules}});
    Run { tool, invocations: Vec::new(), column_kind: "unicodeCodePoints", results }
}

fn describe_rule(RuleInfo { name, summary, page, link, severity, needs, .. }: &RuleInfo) -> Value {
    // No text may be empty (3.12.3).
    let summary = if summary.is_empty() { name } else { summary };
    let description: String = summary.chars().take(DESCRIPTION_CHARACTERS).collect();
    let help = if page.is_empty() {
        json!({"text": format!("{summary}\n\n`rlint --explain {name}` tells more.")})
    } else {
        json!({"text": plain_text(page), "markdown": page})
    };
    let mut rule = json!({
        "id": name,
        "shortDescription": {"text": description},
        "fullDescription": {"text": description},
        "help": help,
    });
    if needs.finds_exposures {
        // GitHub calls 7.0 to 8.9 high, 4.0 to 6.9 medium, and less than that low.
        let score = match severity {
            Severity::Error => "8.0",
            Severity::Warning => "5.0",
            Severity::Notice => "2.0",
        };
        rule["properties"] = json!({"tags": ["security"], "security-severity": score});
    }
    if !link.is_empty() {
        rule["helpUri"] = link.as_str().into();
    }
    rule
}

fn describe_error(summary: &str) -> Value {
    json!({
        "id": summary,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": format!("{summary}. {ERROR_HELP}")},
        "help": {"text": ERROR_HELP},
    })
}

fn results<S: Serializer>(entries: &[(usize, Entry)], serializer: S) -> Result<S::Ok, S::Error> {
    let mut fingerprints = Fingerprints::default();
    serializer.collect_seq(entries.iter().map(|(index, entry)| {
        let fingerprint = fingerprints.next(entry.id, entry.location, entry.identity);
        json!({
            "ruleId": entry.id,
            "ruleIndex": index,
            "level": if entry.severity == Severity::Notice { "note" } else { name(entry.severity) },
            "message": message(&entry.message),
            "locations": [{"physicalLocation": physical_location(entry)}],
            "partialFingerprints": {"rlintIdentity/v1": fingerprint},
        })
    }))
}

/// Keeps the text from being read as a placeholder (3.11.5) or a link (3.11.6).
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": text})
}

fn physical_location(entry: &Entry) -> Value {
    let Location { file, start, end, bytes, code_point_columns, .. } = entry.location;
    // A Go plugin's finding may be in no file, and GitHub refuses a result without a location.
    let file = if file.is_empty() { "." } else { file };
    let mut physical = json!({"artifactLocation": {"uri": uri(file)}});
    // SARIF has no line 0, which is how a range in an absent file ends.
    if start < end {
        let region = &mut physical["region"];
        *region = json!({
            "startLine": start.line,
            "startColumn": code_point_columns[0],
            "endLine": end.line,
            "endColumn": code_point_columns[1],
        });
        if entry.rule.is_none() {
            region["byteOffset"] = bytes.start.into();
            region["byteLength"] = bytes.range().len().into();
        }
    }
    physical
}

/// A file outside the starting folder gets an absolute URI: readers may not resolve `..` (3.10.2).
fn uri(file: &str) -> String {
    let path = Path::new(file);
    match path.components().next() {
        None => ".".into(),
        Some(Component::ParentDir | Component::RootDir | Component::Prefix(_))
            if let Ok(files) = FileSystem::current() =>
        {
            absolute_uri(&path_text(&files.absolute(path)))
        }
        Some(_) => encode(file),
    }
}

fn absolute_uri(path: &str) -> String {
    match path.as_bytes() {
        [b'/', b'/', ..] => format!("file:{}", encode(path)),
        [drive, b':', ..] if drive.is_ascii_alphabetic() => {
            format!("file:///{}{}", &path[..2], encode(&path[2..]))
        }
        _ => format!("file://{}", encode(path)),
    }
}

fn encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

#[test]
fn an_absolute_uri_keeps_its_drive_or_server() {
    assert_eq!(absolute_uri("/a b/c:.tf"), "file:///a%20b/c%3A.tf");
    assert_eq!(absolute_uri("C:/a b/main.tf"), "file:///C:/a%20b/main.tf");
    assert_eq!(absolute_uri("//server/share/main.tf"), "file://server/share/main.tf");
}
