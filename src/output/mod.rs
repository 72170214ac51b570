//! The report formats, one file each.

mod checkstyle;
mod compact;
mod diff;
mod excerpt;
mod fingerprint;
mod github;
mod gitlab;
mod json;
mod json_text;
mod junit;
mod markdown;
mod sarif;
mod statistics;
mod summary;
mod terminal;
mod text;
mod xml;

use std::io::{self, Write};

use clap::ValueEnum;

use diagnostic::{Report, Severity};
pub use diff::{printable_diff, unified_diff};
pub use json_text::{PrintableJson, printable_json};
pub use markdown::plain_text;
pub use statistics::write_statistics;
pub use summary::counted;
pub use text::{printable, printable_line};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Default,
    Json,
    Checkstyle,
    Junit,
    Compact,
    Sarif,
    Github,
    Gitlab,
}

impl Format {
    /// Writes the report. Only the default format has colour.
    pub fn write(self, report: &Report, color: bool, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Default => terminal::write_findings(report, color, out),
            Self::Json => json::write(report, &mut PrintableJson(out)),
            Self::Checkstyle => checkstyle::write(report, out),
            Self::Junit => junit::write(report, out),
            Self::Compact => compact::write(report, out),
            Self::Sarif => sarif::write(report, &mut PrintableJson(out)),
            Self::Github => github::write(report, out),
            Self::Gitlab => gitlab::write(report, &mut PrintableJson(out)),
        }
    }

    /// Writes the errors that [`Self::write`] has no place for in this format.
    pub fn write_other_errors(
        self,
        report: &Report,
        color: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let errors = report.errors.iter().filter(|error| match self {
            Self::Default => true,
            Self::Compact => error.place.is_none(),
            _ => false,
        });
        terminal::write_errors(errors, color, out)
    }
}

/// The severity as tflint's reports for people spell it.
fn title(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Notice => "Notice",
    }
}

/// The severity as tflint's reports for programs spell it.
fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Notice => "info",
        other => name(other),
    }
}

/// The severity as flags and `rlint.toml` spell it.
pub fn name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Notice => "notice",
    }
}

/// What stands for the file of an error that has none.
const APPLICATION: &str = "(application)";
/// What stands for the summary of an error that has none.
const APPLICATION_ERROR: &str = "application_error";

/// The name of an error where a format wants a rule's.
fn error_name(error: &diagnostic::Error) -> &str {
    error.place.as_ref().map_or(APPLICATION_ERROR, |place| &place.summary)
}
