//! Maintenance tasks, run as `cargo xtask TASK`.

#![expect(clippy::disallowed_methods, reason = "only a maintainer sees these paths")]

mod apply;
mod bench;
mod corpus;
mod data;
mod differential;
mod docs;
mod evaluate;
mod guests;
mod mistakes;
mod plugin;
mod refusals;
mod schemas;
mod services;
mod validators;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// List the types that real repositories use often, and that the tables about `apply` do not cover
    ApplyCoverage(apply::coverage::Args),
    /// Regenerate the tables about what only `apply` refuses
    ApplyData(data::apply::Args),
    /// Apply good and bad examples against moto, and compare the results with rlint's
    ApplyMoto(apply::moto::Args),
    /// Time rlint beside tflint
    Bench(bench::Args),
    /// Check that fixing real repositories brings no new error
    CheckFixes(corpus::Args),
    /// Check that a baseline and `--new-since` hide all old findings, and no new one
    CheckNew(corpus::only_new::Args),
    /// Check that a module's findings do not depend on the path that leads to it
    CheckPaths(corpus::Args),
    /// Misspell an argument in every resource, and count those that `--strict` finds
    Coverage(corpus::Args),
    /// Regenerate the cloud rulesets' data from its sources
    Data(data::Args),
    /// Compare the evaluator with `terraform console` on generated expressions
    Differential(differential::Args),
    /// Regenerate docs/rules
    Docs(docs::Args),
    /// Evaluate every local and resource argument beneath some folders
    Evaluate(evaluate::Args),
    /// Compare a Go plugin's findings and time under rlint and under tflint
    GoPlugins(corpus::Args),
    /// Rebuild the embedded WASM rulesets
    Guests(guests::Args),
    /// Make blind changes to real modules, and count those that Terraform refuses and rlint finds
    Mistakes(mistakes::Args),
    /// Seed values and combinations that the real providers refuse, and count those that rlint finds
    Refusals(refusals::Args),
    /// Regenerate the embedded provider schemas from their sources
    Schemas(schemas::Args),
    /// Regenerate the table of the API that each Google resource type needs
    Services(services::Args),
    /// Regenerate the providers' validators by asking the real providers
    Validators(validators::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::ApplyCoverage(args) => apply::coverage::run(&args),
        Task::ApplyData(args) => data::apply::run(args),
        Task::ApplyMoto(args) => apply::moto::run(args),
        Task::Bench(args) => bench::run(&args),
        Task::CheckFixes(args) => corpus::fixes::run(args),
        Task::CheckNew(args) => corpus::only_new::run(args),
        Task::CheckPaths(args) => corpus::paths::run(args),
        Task::Coverage(args) => corpus::coverage::run(args),
        Task::Data(args) => data::run(args),
        Task::Differential(args) => differential::run(args),
        Task::Docs(args) => docs::run(args),
        Task::Evaluate(args) => evaluate::run(args),
        Task::GoPlugins(args) => corpus::go_plugins::run(args),
        Task::Guests(args) => guests::run(args),
        Task::Mistakes(args) => mistakes::run(args),
        Task::Refusals(args) => refusals::run(args),
        Task::Schemas(args) => schemas::run(&args),
        Task::Services(args) => services::run(args),
        Task::Validators(args) => validators::run(args),
    }
}

/// The root of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

/// The program that the user named, or else a fresh release build.
fn rlint_program(named: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    if let Some(path) = named {
        return Ok(path.canonicalize()?);
    }
    let mut cargo = Command::new(env!("CARGO"));
    let status =
        cargo.args(["build", "--release", "--bin", "rlint"]).current_dir(root()).status()?;
    anyhow::ensure!(status.success(), "the release build failed");
    Ok(root().join("target/release/rlint"))
}
