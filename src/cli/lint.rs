//! The main command: lints the modules and writes the reports.

use std::{env, mem};

use super::{Args, Console, Status, report_files};
use crate::fix;
use crate::output::Format;
use crate::report::{Error, Report};

#[derive(Default)]
struct Outcome {
    report: Report,
    /// Whether a finding calls for exit status 2.
    failed: bool,
    /// The format that the configs ask for.
    format: Option<Format>,
}

pub fn run(args: &Args, console: Console) -> Status {
    let Outcome { mut report, failed, format } = lint(args, console)
        .unwrap_or_else(|error| Outcome { report: error.into(), ..Outcome::default() });
    report.sort();

    let lost = report_files::write_all(args, &report);
    report.errors.extend(lost);

    let format = args.format.or(format).unwrap_or_default();
    let console = console.with_format(format);
    let status = match args.diff {
        true => console.report_aside(&report),
        false => console.report(&report),
    };
    mem::forget(report);
    match status {
        Status::Clean if failed => Status::Findings,
        status => status,
    }
}

fn lint(args: &Args, console: Console) -> Result<Outcome, Error> {
    let mut engine = super::engine(args)?;
    let mut plan = engine.plan(&args.targets());
    if args.verbose || env::var("TFLINT_LOG").is_ok_and(|level| is_verbose(&level)) {
        console.notes(plan.explain());
    }
    // As in tflint, `--recursive` has no one config that could speak for the run.
    let format = plan.format.filter(|_| !args.recursive);
    match engine.check_rule_flags(&plan.profiles) {
        Ok(notes) => plan.report.notes.extend(notes),
        Err(error) => {
            return Ok(Outcome { report: error.into(), failed: false, format });
        }
    }

    let mut formats = args.output.iter().map(|file| file.format);
    engine.keeps_excerpts = args.format.or(format).unwrap_or_default() == Format::Default
        || formats.any(|format| format == Format::Default);
    let mut reports = match args.fixing() {
        Some(options) => {
            let fix::Outcome { reports, diff } = fix::run(&mut engine, &plan.jobs, &options);
            console.print_diff(&diff)?;
            reports
        }
        None => {
            console.notes(
                args.unsafe_fixes.then_some("--unsafe-fixes does nothing without --fix or --diff"),
            );
            engine.lint_once(&mut plan.jobs)
        }
    };
    engine.conclude(&plan.jobs, &mut reports);
    let mut outcome = Outcome { report: plan.report, failed: false, format };

    for (job, report) in plan.jobs.iter().zip(reports) {
        let forced = args.force || (job.profile.config.force && !args.recursive);
        let worst = report.findings.iter().map(|finding| finding.severity).max();
        outcome.failed |= !forced && worst >= Some(args.minimum_failure_severity);
        outcome.report.append(report);
    }
    outcome.report.append(engine.cloud_report());
    // The process ends soon, which frees the trees much faster than one thread can.
    mem::forget((engine, plan.jobs));
    Ok(outcome)
}

fn is_verbose(log_level: &str) -> bool {
    ["trace", "debug", "info"].iter().any(|level| log_level.eq_ignore_ascii_case(level))
}
