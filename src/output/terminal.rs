//! The report for people, with source lines.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use codespan_reporting::diagnostic::{self as snippet, Diagnostic as Snippet, Label};
use codespan_reporting::files::{self, Files, SimpleFile};
use codespan_reporting::term::termcolor::Ansi;
use codespan_reporting::term::{self, Config};

use super::summary::{self, fix_state};
use super::{excerpt, printable};
use diagnostic::{Error, Location, Report, Severity};

pub(super) fn write_findings(report: &Report, color: bool, out: &mut impl Write) -> io::Result<()> {
    for finding in &report.findings {
        let severity = match finding.severity {
            Severity::Error => snippet::Severity::Error,
            Severity::Warning => snippet::Severity::Warning,
            Severity::Notice => snippet::Severity::Note,
        };
        let text = finding.text();
        let mut snippet = Snippet::new(severity)
            .with_code(printable(&finding.rule.name))
            .with_message(printable(&text));
        let trail: Vec<_> = finding.callers().collect();
        let is_own =
            |at: &&Location| at.file == finding.location.file && at.start == finding.location.start;
        let (sources, onward) = trail.split_at(trail.iter().position(is_own).unwrap_or(0));
        snippet.notes.extend(sources.iter().map(|at| format!("given at {}", place(at))));
        if let [_, passed @ .., used] = onward {
            let notes = &mut snippet.notes;
            notes.extend(passed.iter().map(|at| format!("passed on at {}", place(at))));
            notes.push(format!("used at {}", place(used)));
        }
        snippet.notes.extend(fix_state(finding).map(String::from));
        if !finding.rule.link.is_empty() {
            snippet.notes.push(format!("see {}", printable(&finding.rule.link)));
        }
        emit(snippet, Some(&finding.location), color, out)?;
    }
    if !summary::is_due(report) {
        return Ok(());
    }
    let advice =
        if report.findings.is_empty() { "" } else { " `rlint --explain RULE` tells more." };
    writeln!(out, "{}.{advice}", summary::line(report))
}

pub(super) fn write_errors<'a>(
    errors: impl Iterator<Item = &'a Error>,
    color: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    for Error { place, message } in errors {
        let (snippet, message) = (Snippet::error(), printable(message));
        let snippet = match place {
            Some(place) => snippet.with_message(printable(&place.summary)).with_note(message),
            None => snippet.with_message(message),
        };
        emit(snippet, place.as_ref().map(|place| &place.location), color, out)?;
    }
    Ok(())
}

fn place(location: &Location) -> String {
    let (file, start) = (printable(&location.file), location.start);
    if start.line == 0 { file.into() } else { format!("{file}:{}:{}", start.line, start.column) }
}

fn emit(
    mut snippet: Snippet<()>,
    location: Option<&Location>,
    color: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut source =
        Source { lines: SimpleFile::new("".into(), String::new()), line: 0, column: 0 };
    match location {
        Some(Location { file, start, excerpt: Some(excerpt), .. }) => {
            let (text, marked) = excerpt::shown(excerpt);
            let lines = SimpleFile::new(printable(file), text);
            source = Source { lines, line: start.line as usize, column: start.column as usize };
            snippet.labels.push(Label::primary((), marked));
        }
        Some(at) if !at.file.is_empty() => snippet.notes.insert(0, format!("in {}", place(at))),
        _ => {}
    }
    let config = Config::default();
    let emitted = if color {
        term::emit_to_write_style(&mut Ansi::new(out), &config, &source, &snippet)
    } else {
        term::emit_to_io_write(out, &config, &source, &snippet)
    };
    emitted.map_err(|error| match error {
        files::Error::Io(error) => error,
        other => io::Error::other(other),
    })
}

/// An excerpt that is numbered as the file it came from.
struct Source<'a> {
    lines: SimpleFile<Cow<'a, str>, String>,
    line: usize,
    column: usize,
}

impl<'a> Files<'a> for Source<'_> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.lines.name())
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.lines.source())
    }

    fn line_index(&self, (): (), byte: usize) -> Result<usize, files::Error> {
        self.lines.line_index((), byte)
    }

    fn line_range(&self, (): (), index: usize) -> Result<Range<usize>, files::Error> {
        self.lines.line_range((), index)
    }

    fn line_number(&self, (): (), index: usize) -> Result<usize, files::Error> {
        Ok(self.line + index)
    }

    fn column_number(&self, (): (), _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.column)
    }
}
