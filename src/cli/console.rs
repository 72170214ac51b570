//! Standard output and standard error.

#![expect(clippy::unused_self, reason = "everything is printed through a `Console`")]

use std::env;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use super::Status;
use crate::output::{Format, printable, printable_diff, printable_line, write_statistics};
use diagnostic::{Error, Report};

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) struct Console {
    pub format: Format,
    /// What the flags ask for, if anything.
    color: Option<bool>,
    /// Whether counts stand in for the findings.
    has_statistics: bool,
}

impl Console {
    pub(super) fn new(format: Format, color: Option<bool>) -> Self {
        Self { format, color, has_statistics: false }
    }

    pub(super) fn with_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Prints a command's answer.
    pub(super) fn print(
        self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Status, Error> {
        to_stdout(|out| write(out)).map(|()| Status::Clean)
    }

    /// Prints lines that may hold anyone's text.
    pub(super) fn print_lines(
        self,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Status, Error> {
        self.print(|out| write_lines(lines, out))
    }

    pub(super) fn print_diff(self, diff: &str) -> Result<Status, Error> {
        let diff = printable_diff(diff, io::stdout().is_terminal());
        self.print(|out| out.write_all(diff.as_bytes()))
    }

    pub(super) fn with_statistics(self, has_statistics: bool) -> Self {
        Self { has_statistics, ..self }
    }

    /// Prints a report, and tells whether it or the printing had errors.
    pub(super) fn report(self, report: &Report) -> Status {
        self.notes(&report.notes);
        let color = self.colors(io::stdout());
        let printed = to_stdout(|out| self.write(report, color, out));

        let color = self.colors(io::stderr());
        to_stderr(|out| self.write_other_errors(report, color, out));
        match printed {
            Ok(()) if report.errors.is_empty() => Status::Clean,
            Ok(()) => Status::Error,
            Err(error) => {
                to_stderr(|out| writeln!(out, "error: {error}"));
                Status::Error
            }
        }
    }

    /// The same on standard error alone, for when standard output holds something else.
    pub(super) fn report_aside(self, report: &Report) -> Status {
        self.notes(&report.notes);
        let color = self.colors(io::stderr());
        to_stderr(|out| {
            self.write(report, color, out)?;
            self.write_other_errors(report, color, out)
        });
        if report.errors.is_empty() { Status::Clean } else { Status::Error }
    }

    fn write(self, report: &Report, color: bool, out: &mut impl Write) -> io::Result<()> {
        if self.has_statistics {
            write_statistics(report, self.format, out)
        } else {
            self.format.write(report, color, out)
        }
    }

    /// Statistics have no place for any error.
    fn write_other_errors(
        self,
        report: &Report,
        color: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let format = if self.has_statistics { Format::Default } else { self.format };
        format.write_other_errors(report, color, out)
    }

    pub(super) fn notes(self, notes: impl IntoIterator<Item = impl AsRef<str>>) {
        to_stderr(|out| {
            let mut notes = notes.into_iter();
            notes.try_for_each(|note| writeln!(out, "note: {}", printable(note.as_ref())))
        });
    }

    /// Prints the help, or what is wrong with the arguments.
    pub(super) fn usage(self, usage: &clap::Error) -> Status {
        if !usage.use_stderr() {
            _ = usage.print();
            return Status::Clean;
        }
        let text = usage.to_string();
        if self.format != Format::Default {
            let cause = text.lines().take_while(|line| !line.starts_with("Usage:"));
            let words: Vec<_> = cause.flat_map(str::split_whitespace).skip(1).collect();
            return self.report(&Error::new(words.join(" ")).into());
        }
        // It quotes an argument, which a hook may have taken from the checkout's file names.
        to_stderr(|out| write_lines(text.lines(), out));
        Status::Error
    }

    fn colors(self, stream: impl IsTerminal) -> bool {
        self.color.unwrap_or_else(|| {
            env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && env::var_os("TERM").is_none_or(|name| name != "dumb")
                && stream.is_terminal()
                // A Windows console prints the escapes as text until it is told otherwise.
                && (anstyle_query::windows::enable_ansi_colors() != Some(false)
                    || anstyle_query::term_supports_ansi_color())
        })
    }
}

fn write_lines(
    lines: impl IntoIterator<Item = impl AsRef<str>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable_line(line.as_ref())))
}

fn to_stdout(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>,
) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("Cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// A failure here has nowhere to be told.
fn to_stderr(write: impl FnOnce(&mut BufWriter<io::StderrLock>) -> io::Result<()>) {
    _ = write(&mut BufWriter::new(io::stderr().lock()));
}
