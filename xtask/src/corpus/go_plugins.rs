//! Runs the plugin that tflint bundles under both hosts, and compares the findings and the time.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::Wait4;

use super::report::{Entry, Report};
use super::{ALL_FINDINGS, ALL_RULES};

const LEAST_SPEEDUP: f64 = 1.5;
const SHOWN_DIFFERENCES: usize = 10;
/// The plugin puts its findings in a random one of a module's files.
const UNSTABLE_RULE: &str = "terraform_required_providers";

#[derive(Default)]
struct Cost {
    time: Duration,
    /// With that of the plugin.
    processor_time: Duration,
}

pub(crate) fn run(args: super::Args) -> Result<()> {
    let (rlint, home) = (crate::rlint_program(args.rlint)?, install_plugin()?);
    let (mut our_cost, mut their_cost) = (Cost::default(), Cost::default());
    let (mut total, mut differing, mut known) = (0, 0, 0);
    for folder in &args.folders {
        let theirs = lint(Path::new("tflint"), folder, home.path(), &mut their_cost)?;
        let ours = lint(&rlint, folder, home.path(), &mut our_cost)?;
        let failed: BTreeSet<_> = theirs.entries.iter().filter_map(failed_module).collect();
        let [expected, found] = [&theirs, &ours].map(|report| comparable(report, &failed));
        let name = folder.display();
        println!("{name}: {} findings; tflint fails in {} modules", expected.len(), failed.len());
        for (label, own, other) in [("added", &found, &expected), ("dropped", &expected, &found)] {
            for (index, (module, finding)) in own.difference(other).enumerate() {
                let is_known = overrides_settings(&folder.join(module));
                *(if is_known { &mut known } else { &mut differing }) += 1;
                if index < SHOWN_DIFFERENCES {
                    println!("  {label}{}: {finding}", if is_known { ", known" } else { "" });
                }
            }
        }
        if failed.is_empty() {
            for error in ours.entries.iter().filter(|it| !it.is_finding()) {
                differing += 1;
                println!("  {error}");
            }
        }
        total += expected.len();
    }
    println!(
        "{total} findings, {differing} differences, and {known} more from a known fault of tflint"
    );
    for (host, Cost { time, processor_time }) in [("tflint", &their_cost), ("rlint", &our_cost)] {
        println!("{host}: {time:.1?}, and {processor_time:.1?} of CPU time");
    }
    let speedup = their_cost.time.div_duration_f64(our_cost.time);
    println!("rlint is {speedup:.2} times as fast; the target is {LEAST_SPEEDUP}");
    ensure!(total > 0 && differing == 0, "the findings differ, or there are none");
    ensure!(speedup >= LEAST_SPEEDUP, "the target is missed");
    Ok(())
}

/// A folder with the plugin, and a config that has all its rules on and the built-in ones off.
fn install_plugin() -> Result<TempDir> {
    let home = TempDir::new()?;
    let program = home.path().join("tflint-ruleset-peer");
    fs::write(&program, "#!/bin/sh\nexec tflint --act-as-bundled-plugin\n")?;
    #[cfg(unix)]
    fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    let config = ALL_RULES.replace("plugin \"terraform\"", "plugin \"peer\"");
    fs::write(config_in(home.path()), config + "plugin \"terraform\" { enabled = false }\n")?;
    Ok(home)
}

fn config_in(home: &Path) -> PathBuf {
    home.join("peer.hcl")
}

fn lint(host: &Path, repository: &Path, home: &Path, cost: &mut Cost) -> Result<Report> {
    let mut command = Command::new(host);
    command.args(["--recursive", "--format=json", "--config"]).arg(config_in(home));
    command
        .env("TFLINT_PLUGIN_DIR", home)
        .envs([ALL_FINDINGS, ("TFLINT_DISABLE_VERSION_CHECK", "1")]);
    command.current_dir(repository).stdout(Stdio::piped()).stderr(Stdio::null());
    let started = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let mut output = Vec::new();
    child.stdout.take().context("no standard output")?.read_to_end(&mut output)?;
    let used = child.wait4()?.rusage;
    cost.time += started.elapsed();
    cost.processor_time += used.utime + used.stime;
    Report::parse(&output).with_context(|| format!("{command:?} gives no report"))
}

/// tflint reports nothing in a module that has an error.
fn failed_module(error: &Entry) -> Option<PathBuf> {
    let (folder, _) =
        error.message.strip_prefix("Failed to run in ")?.split_once("; exit status")?;
    Some(folder.into())
}

/// Whether an override file has a `terraform` block, which tflint may lose. See docs/migrating.md.
fn overrides_settings(module: &Path) -> bool {
    fs::read_dir(module).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let parse = || terraform::parse_file(&name, fs::read(entry.path()).unwrap_or_default());
        terraform::is_override(&name) && parse().body().blocks_named("terraform").next().is_some()
    })
}

/// Each finding with its module.
fn comparable(report: &Report, failed: &BTreeSet<PathBuf>) -> BTreeSet<(PathBuf, String)> {
    let describe = |entry: &Entry| {
        let (rule, module) = (entry.rule_name()?, files::join(entry.file()?, ".."));
        let text = match rule {
            UNSTABLE_RULE => format!("{}: {rule}: {}", module.display(), entry.message),
            _ => format!("{entry:?}"),
        };
        (!failed.contains(&module)).then_some((module, text))
    };
    report.entries.iter().filter_map(describe).collect()
}
