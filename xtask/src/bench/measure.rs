//! Runs a command and measures its time and memory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// The wall time of the runs in all the folders together.
    pub time: Duration,
    /// The peak resident memory of the largest single process, in bytes.
    pub memory: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1?}", self.time)?;
        if self.memory > 0 {
            write!(f, ", {} MiB", self.memory >> 20)?;
        }
        Ok(())
    }
}

/// A command that is run in each of some folders.
pub struct Work<'a> {
    pub program: &'a Path,
    pub arguments: Vec<&'a str>,
    pub folders: &'a [PathBuf],
}

const TURNS: usize = 9;
/// A quick command repeats for this long in each turn.
const TURN: Duration = Duration::from_millis(250);
/// No turn starts after this, so a very slow command runs once.
const LATEST_START: Duration = Duration::from_secs(40);

/// The median time and the peak memory of each work. They take turns, so that a change in the
/// machine's speed affects them alike.
pub fn side_by_side<const N: usize>(works: [Work; N]) -> Result<[Cost; N]> {
    let mut rounds = [const { Vec::new() }; N];
    let started = Instant::now();
    for _ in (0..TURNS).take_while(|_| started.elapsed() < LATEST_START) {
        for (work, costs) in works.iter().zip(&mut rounds) {
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                costs.push(round(work)?);
            }
        }
    }
    Ok(rounds.map(|mut costs| {
        let memory = costs.iter().map(|cost| cost.memory).max().unwrap_or_default();
        costs.sort_by_key(|cost| cost.time);
        Cost { time: costs[costs.len() / 2].time, memory }
    }))
}

fn round(Work { program, arguments, folders }: &Work) -> Result<Cost> {
    let mut cost = Cost::default();
    for folder in *folders {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder);
        command.envs([("TFLINT_DISABLE_VERSION_CHECK", "1"), ("CHECKPOINT_DISABLE", "1")]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let started = Instant::now();
        let mut child =
            command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        let printed = std::io::copy(
            &mut child.stdout.take().context("no standard output")?,
            &mut std::io::sink(),
        )?;
        let used = child.wait4()?;
        cost.time += started.elapsed();
        cost.memory = cost.memory.max(used.rusage.maxrss);

        // Real repositories have broken modules, so status 1 may come with a full report. A run
        // that only complains must not pass for a fast one.
        const LONGER_THAN_A_COMPLAINT: u64 = 1000;
        let did_work = match used.status.code() {
            Some(0 | 2) => true,
            Some(1) => printed > LONGER_THAN_A_COMPLAINT,
            _ => false,
        };
        ensure!(did_work, "{command:?} failed: {}", used.status);
    }
    Ok(cost)
}
