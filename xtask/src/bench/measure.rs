//! Measures the time and memory of commands, in turns.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::process::{self, Cap};
use super::work::{Program, Work};
use crate::corpus::ALL_FINDINGS;

const TURNS: usize = 9;
/// A quick command repeats for this long in each turn.
const TURN: Duration = Duration::from_millis(250);
/// No turn starts after this, so a very slow command runs once.
const LATEST_START: Duration = Duration::from_secs(40);
/// Well above every target, and well below what would harm the machine.
const RLINT_CAP: Cap = Cap { time: Duration::from_secs(20), memory: 1 << 30 };

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// The wall time of the runs in all the folders together.
    pub(super) time: Duration,
    /// Their user and system time.
    pub(super) cpu_time: Duration,
    /// The peak resident memory of the largest single process, in bytes.
    pub(super) memory: u64,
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

/// A cost, or why there is none. One failure leaves the other rows to be measured.
pub(super) type Outcome = Result<Cost, String>;

/// A work with its folders, and the build of rlint that does it.
pub(super) struct Job<'a> {
    pub(super) work: &'a Work,
    pub(super) folders: Vec<PathBuf>,
    pub(super) rlint: &'a Path,
}

/// The median times and the peak memory of each job. They take turns, so that a change in the
/// machine's speed affects them alike. A job that fails gets no further turn.
pub(super) fn side_by_side(jobs: &[Job]) -> Vec<Outcome> {
    let mut rounds: Vec<Result<Vec<Cost>, String>> = vec![Ok(Vec::new()); jobs.len()];
    let started = Instant::now();
    for _ in (0..TURNS).take_while(|_| started.elapsed() < LATEST_START) {
        for (job, rounds) in jobs.iter().zip(&mut rounds) {
            if let Ok(costs) = rounds
                && let Err(error) = job.take_turn(costs)
            {
                *rounds = Err(format!("{error:#}"));
            }
        }
    }
    rounds.into_iter().map(|costs| Ok(summary(&costs?))).collect()
}

fn summary(costs: &[Cost]) -> Cost {
    let median = |time: fn(&Cost) -> Duration| {
        let mut times: Vec<_> = costs.iter().map(time).collect();
        times.sort();
        times[times.len() / 2]
    };
    Cost {
        time: median(|cost| cost.time),
        cpu_time: median(|cost| cost.cpu_time),
        memory: costs.iter().map(|cost| cost.memory).max().unwrap_or_default(),
    }
}

impl Job<'_> {
    fn take_turn(&self, costs: &mut Vec<Cost>) -> Result<()> {
        let started = Instant::now();
        loop {
            let mut total = Cost::default();
            for folder in &self.folders {
                let cost = self.run_in(folder)?;
                total.time += cost.time;
                total.cpu_time += cost.cpu_time;
                total.memory = total.memory.max(cost.memory);
            }
            costs.push(total);
            if started.elapsed() >= TURN {
                return Ok(());
            }
        }
    }

    fn run_in(&self, folder: &Path) -> Result<Cost> {
        const LONGER_THAN_A_COMPLAINT: usize = 1000;
        let work = self.work;
        let (mut command, cap) = match work.program {
            Program::LanguageServer(session) => return session.run(self.rlint, folder, work),
            Program::Rlint => (Command::new(self.rlint), Some(RLINT_CAP)),
            Program::Peer(name) => (Command::new(name), None),
        };
        command.args(&work.arguments).current_dir(folder);
        command.envs([("TFLINT_DISABLE_VERSION_CHECK", "1"), ("CHECKPOINT_DISABLE", "1")]);
        command.env_remove(ALL_FINDINGS.0);
        if work.needs_all_findings {
            command.envs([ALL_FINDINGS]);
        }
        let process::Finished { time, used, start_of_output } = process::run(&mut command, cap)?;

        // Real repositories have broken modules, so status 1 may come with a full report. A run
        // that only complains must not pass for a fast one.
        let did_work = match used.status.code() {
            Some(0 | 2) => true,
            Some(1) => {
                !work.input.is_generated() && start_of_output.len() > LONGER_THAN_A_COMPLAINT
            }
            _ => false,
        };
        ensure!(did_work, "{} in {}", used.status, folder.display());
        work.check_report(&start_of_output)?;
        let usage = used.rusage;
        Ok(Cost { time, cpu_time: usage.utime + usage.stime, memory: usage.maxrss })
    }
}
