//! One line for each finding and located error, as editors' problem matchers read them.

use std::io::{self, Write};

use super::text::starts_workflow_command;
use super::{printable, title};
use diagnostic::{Location, Report};

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    if !report.findings.is_empty() {
        writeln!(out, "{} issue(s) found:\n", report.findings.len())?;
    }
    for finding in &report.findings {
        let text = format!("{} ({})", finding.text(), finding.rule.name);
        write_line(&finding.location, title(finding.severity), &text, out)?;
    }
    for error in &report.errors {
        if let Some(place) = &error.place {
            let text = format!("{}. {}", place.summary, error.message);
            write_line(&place.location, "error", &text, out)?;
        }
    }
    Ok(())
}

fn write_line(at: &Location, severity: &str, text: &str, out: &mut impl Write) -> io::Result<()> {
    let place = format!("{}:{}:{}", printable(&at.file), at.start.line, at.start.column);
    // It names the same file.
    let prefix = if starts_workflow_command(&place) { "./" } else { "" };
    writeln!(out, "{prefix}{place}: {severity} - {}", printable(text))
}
