//! The command line: parses the arguments, runs one command and gives the exit status.

mod args;
mod console;
mod describe;
mod lint;
mod log;
mod maintain;
mod only_new;
mod report_files;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::{env, panic};

use clap::CommandFactory;

use crate::engine::{Engine, EngineOptions, MAX_FINDINGS_VARIABLE, STACK_SIZE};
use args::Args;
use console::Console;
use diagnostic::Error;

/// The exit statuses, which are tflint's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Error = 1,
    Findings = 2,
}

pub fn main() -> ExitCode {
    log::start();
    let run = || run(&env::args_os().collect::<Vec<_>>());
    // Switching stacks is quicker than starting a thread.
    let status = stacker::grow(STACK_SIZE, || panic::catch_unwind(run)).unwrap_or(Status::Error);
    ExitCode::from(status as u8)
}

fn run(arguments: &[OsString]) -> Status {
    let args = match Args::read(arguments) {
        Ok(args) => args,
        Err(usage) => {
            return Console::new(Args::format_despite_errors(arguments), None).usage(&usage);
        }
    };
    let color = (args.color || args.no_color).then_some(!args.no_color);
    let console = Console::new(args.format.unwrap_or_default(), color);
    dispatch(&args, console).unwrap_or_else(|error| console.report(&error.into()))
}

fn dispatch(args: &Args, console: Console) -> Result<Status, Error> {
    if args.version {
        describe::version(args, console)
    } else if args.list_rules {
        describe::list_rules(args, console)
    } else if let Some(rule) = &args.explain {
        describe::explain(rule, args, console)
    } else if args.test_rules {
        describe::test_rules(args, console)
    } else if !args.eval.is_empty() {
        describe::evaluate(args, console)
    } else if args.langserver {
        let stopped = |cause| Error::new(format!("The language server stopped: {cause}"));
        crate::lsp::serve(options(args)?).map_err(stopped)?;
        Ok(Status::Clean)
    } else if args.migrate_config {
        maintain::migrate_config(args, console)
    } else if args.init {
        maintain::init(args, console)
    } else if let Some(shell) = args.completions {
        // The generator panics if it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "rlint", &mut script);
        console.print(|out| out.write_all(&script))
    } else if args.man {
        console.print(|out| clap_mangen::Man::new(Args::command()).render(out))
    } else {
        report_files::check_distinct(args)?;
        Ok(lint::run(args, console))
    }
}

fn engine(args: &Args) -> Result<Engine, Error> {
    Engine::new(options(args)?)
}

fn options(args: &Args) -> Result<EngineOptions, Error> {
    Ok(EngineOptions {
        folder: args.chdir.clone().unwrap_or_default(),
        config: args.config.clone(),
        flags: args.flags(),
        filter: args.filter.clone(),
        max_workers: args.max_workers,
        max_findings: max_findings()?,
        native_plugins: args.native_plugin.clone(),
        reporting: args.reporting(),
    })
}

fn max_findings() -> Result<Option<NonZeroUsize>, Error> {
    let text = env::var_os(MAX_FINDINGS_VARIABLE).filter(|text| !text.is_empty());
    let invalid = |_| Error::new(format!("{MAX_FINDINGS_VARIABLE} must be a whole number from 1."));
    text.map(|text| text.to_string_lossy().parse().map_err(invalid)).transpose()
}
