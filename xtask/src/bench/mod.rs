//! Times rlint beside tflint, in one run. docs/performance.md has the method.

mod measure;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use measure::{Cost, Job};

const ALL_RULES: &str = "plugin \"terraform\" {\n  enabled = true\n  preset  = \"all\"\n}\n\
                         rule \"terraform_module_shallow_clone\" { enabled = true }\n";

#[derive(clap::Args)]
pub struct Args {
    /// Repositories to lint
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// The tflint to compare with
    #[arg(long, default_value = "tflint")]
    tflint: PathBuf,
    /// Time this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let rlint = args
        .rlint
        .map_or_else(release_build, |path| Ok(path.canonicalize()?))?;
    let scratch = tempfile::tempdir()?;
    let config = scratch.path().join("all.hcl");
    fs::write(&config, ALL_RULES)?;
    let config = format!("--config={}", config.display());
    let arguments = ["--recursive", "--format=json", &config];

    println!("| work | rlint | tflint | speed |\n|---|---|---|---|");
    let ours = Job::new(&rlint, &arguments, &args.folders).measure()?;
    let theirs = Job::new(&args.tflint, &arguments, &args.folders).measure()?;
    print_row("the folders, `--recursive`, 20 rules", ours, theirs);
    Ok(())
}

pub fn release_build() -> anyhow::Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    let status = cargo
        .args(["build", "--release", "--bin", "rlint"])
        .current_dir(crate::root())
        .status()?;
    ensure!(status.success(), "the release build failed");
    Ok(crate::root().join(Path::new("target/release/rlint")))
}

fn print_row(work: &str, ours: Cost, theirs: Cost) {
    let show = |cost: Cost| format!("{:.1?}, {} MiB", cost.time, cost.memory >> 20);
    println!(
        "| {work} | {} | {} | {:.0}× |",
        show(ours),
        show(theirs),
        theirs.time.div_duration_f64(ours.time)
    );
}
