//! The main command: lints the modules and writes the reports.

use std::io::Write;
use std::mem;

use diagnostic::Error;

use super::{Args, Console, Status, log, report_files};
use crate::engine::{BaselineUpdate, Outcome, Purpose, Request};
use crate::output::{Format, unified_diff};

pub(super) fn run(args: &Args, console: Console) -> Status {
    let mut outcome = lint(args, console).unwrap_or_else(Outcome::from);
    let _span = tracing::debug_span!("report").entered();
    write_baselines(args, &mut outcome);
    let lost = report_files::write_all(args, &outcome.report);
    outcome.report.errors.extend(lost);

    let console = console.with_format(args.format.or(outcome.format).unwrap_or_default());
    let console = console.with_statistics(args.statistics);
    let report = &outcome.report;
    let mut status = if args.diff { console.report_aside(report) } else { console.report(report) };
    if status == Status::Clean && has_failed(args, &outcome) {
        status = Status::Findings;
    }
    // The process ends soon, which frees the trees much faster than one thread can.
    mem::forget(outcome);
    status
}

fn lint(args: &Args, console: Console) -> Result<Outcome, Error> {
    let engine = super::engine(args)?;
    let wants_excerpts = |of_configs: Option<Format>| {
        args.format.or(of_configs).unwrap_or_default() == Format::Default
            || args.output.iter().any(|file| file.format == Format::Default)
    };
    let outcome = engine.run(&Request {
        targets: args.targets(),
        unsaved: &[],
        purpose: args.fixing().map_or(Purpose::Report, Purpose::Fix),
        wants_excerpts: &wants_excerpts,
        explains_configs: args.verbose || log::is_verbose(),
    });
    engine.end_plugins();
    mem::forget(engine);
    console.notes(&outcome.explanation);
    if args.unsafe_fixes && !args.fix && !args.diff {
        console.notes(["--unsafe-fixes does nothing without --fix or --diff"]);
    }
    for change in &outcome.changes {
        console.print_diff(&unified_diff(
            &files::path_text(&change.path),
            &change.original,
            &change.text,
            &change.split_variables,
        ))?;
    }
    Ok(outcome)
}

fn write_baselines(args: &Args, Outcome { baseline_updates, report, .. }: &mut Outcome) {
    for BaselineUpdate { path, text, note } in baseline_updates.drain(..) {
        match report_files::replace(&path, args, |file| file.write_all(text.as_bytes())) {
            Ok(()) => report.notes.push(note),
            Err(cause) => {
                report.left_out.clear();
                report.errors.push(Error::io("write the baseline", &path, &cause));
            }
        }
    }
}

/// Whether a finding calls for exit status 2.
fn has_failed(args: &Args, outcome: &Outcome) -> bool {
    outcome.modules.iter().any(|(profile, worst)| {
        let is_forced = args.force || (profile.config.force && !args.recursive);
        !is_forced && *worst >= Some(args.minimum_failure_severity)
    })
}
