//! GitHub Actions' workflow commands, which annotate a pull request.

use std::io::{self, Write};

use super::{error_name, name};
use diagnostic::{Location, Report, Severity};

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    for finding in &report.findings {
        let location = Some(&finding.location);
        write_command(finding.severity, location, &finding.rule.name, &finding.text(), out)?;
    }
    for error in &report.errors {
        let location = error.place.as_ref().map(|place| &place.location);
        write_command(Severity::Error, location, error_name(error), &error.message, out)?;
    }
    Ok(())
}

fn write_command(
    severity: Severity,
    location: Option<&Location>,
    title: &str,
    message: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, "::{} ", name(severity))?;
    // Past ten annotations of a kind, GitHub shows only the message, in the log.
    let mut logged =
        if location.is_some() { format!("{title}: {message}") } else { message.into() };
    if let Some(Location { file, start, end, .. }) = location.filter(|at| !at.file.is_empty()) {
        logged = format!("{file}:{}:{}: {logged}", start.line, start.column);
        write!(out, "file={},", property(file))?;
        if start < end {
            write!(out, "line={},endLine={},", start.line, end.line)?;
            // GitHub takes columns only within one line.
            if start.line == end.line {
                write!(out, "col={},endColumn={},", start.column, end.column)?;
            }
        }
    }
    writeln!(out, "title={}::{}", property(title), data(&logged))
}

fn data(text: &str) -> String {
    let escaped = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    super::printable(&escaped).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
