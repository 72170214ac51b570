//! rlint's JSON report, as a list that can be compared with another.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::path::Path;

use serde::Deserialize;

pub(super) struct Report {
    pub(super) entries: Vec<Entry>,
}

/// A finding, or an error, which has no rule.
#[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    rule: Option<Rule>,
    summary: Option<String>,
    pub(super) message: String,
    range: Option<Range>,
    #[serde(default)]
    callers: Vec<Range>,
    #[serde(default)]
    fixable: bool,
    #[serde(default)]
    pub(super) fixed: bool,
}

#[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
struct Rule {
    name: String,
    severity: String,
}

#[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
struct Range {
    filename: String,
    start: Position,
    end: Position,
}

#[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
struct Position {
    line: u32,
    column: u32,
}

impl Report {
    pub(super) fn parse(json: &[u8]) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Document {
            issues: Vec<Entry>,
            errors: Vec<Entry>,
        }
        let Document { mut issues, errors } = serde_json::from_slice(json)?;
        issues.extend(errors);
        Ok(Self { entries: issues })
    }
}

impl Entry {
    pub(super) fn is_finding(&self) -> bool {
        self.rule.is_some()
    }

    /// True of an error of the run, and of a finding of that severity.
    pub(super) fn is_error(&self) -> bool {
        self.rule.as_ref().is_none_or(|rule| rule.severity == "error")
    }

    pub(super) fn rule_name(&self) -> Option<&str> {
        self.rule.as_ref().map(|rule| rule.name.as_str())
    }

    pub(super) fn line(&self) -> Option<u32> {
        self.range.as_ref().map(|range| range.start.line)
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.range.as_ref().map(|range| Path::new(&range.filename))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(range) = &self.range {
            write!(f, "{range}: ")?;
        }
        write!(f, "{}: {}", self.rule_name().unwrap_or("error"), self.message)?;
        for caller in &self.callers {
            write!(f, " (via {caller})")?;
        }
        if self.fixable {
            write!(f, " (fixable)")?;
        }
        Ok(())
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.filename, self.start.line, self.start.column)
    }
}

/// The `entries` that are left once each of `others` has cancelled one with the same key.
pub(super) fn surplus<'a, Key: Eq + Hash>(
    entries: &[&'a Entry],
    others: &[&'a Entry],
    key: impl Fn(&'a Entry) -> Key,
) -> Vec<&'a Entry> {
    let mut counts = HashMap::<Key, usize>::new();
    for other in others {
        *counts.entry(key(other)).or_default() += 1;
    }
    let mut left = Vec::new();
    for &entry in entries {
        match counts.get_mut(&key(entry)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => left.push(entry),
        }
    }
    left
}

/// A report from lines of `RULE SEVERITY FILE LINE MESSAGE`, where `-` is no rule or no file.
#[cfg(test)]
pub(super) fn example(lines: &[&str]) -> Report {
    let entries = lines.iter().map(|line| {
        let words: Vec<_> = line.splitn(5, ' ').collect();
        let mut entry = serde_json::json!({"message": words[4]});
        if words[0] != "-" {
            entry["rule"] = serde_json::json!({"name": words[0], "severity": words[1]});
        }
        if words[2] != "-" {
            let at = serde_json::json!({"line": words[3].parse::<u32>().unwrap(), "column": 1});
            entry["range"] = serde_json::json!({"filename": words[2], "start": at, "end": at});
        }
        serde_json::from_value(entry).unwrap()
    });
    Report { entries: entries.collect() }
}
