//! Runs a command and measures its time and memory.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use wait4::Wait4;

/// A command, run once in each of some folders.
#[derive(Clone)]
pub struct Job {
    program: PathBuf,
    arguments: Vec<String>,
    folders: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// The wall time of all the runs together.
    pub time: Duration,
    /// The peak resident memory of the largest single process, in bytes.
    pub memory: u64,
}

impl Job {
    pub fn new(program: &Path, arguments: &[&str], folders: &[PathBuf]) -> Self {
        let arguments = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .collect();
        Self {
            program: program.to_owned(),
            arguments,
            folders: folders.to_vec(),
        }
    }

    /// The median of as many runs as fit in about two seconds, and of at least one.
    pub fn measure(&self) -> anyhow::Result<Cost> {
        let started = Instant::now();
        let mut costs = vec![self.run()?];
        while started.elapsed() < Duration::from_secs(2) {
            costs.push(self.run()?);
        }
        let memory = costs
            .iter()
            .map(|cost| cost.memory)
            .max()
            .unwrap_or_default();
        costs.sort_by_key(|cost| cost.time);
        Ok(Cost {
            time: costs[costs.len() / 2].time,
            memory,
        })
    }

    fn run(&self) -> anyhow::Result<Cost> {
        let mut cost = Cost::default();
        for folder in &self.folders {
            let mut report = tempfile::tempfile()?;
            let mut command = Command::new(&self.program);
            command.args(&self.arguments).current_dir(folder);
            command.envs([
                ("TFLINT_DISABLE_VERSION_CHECK", "1"),
                ("CHECKPOINT_DISABLE", "1"),
            ]);
            command
                .stdin(Stdio::null())
                .stdout(report.try_clone()?)
                .stderr(Stdio::null());
            let started = Instant::now();
            let used = command
                .spawn()
                .with_context(|| format!("cannot run {}", self.program.display()))?
                .wait4()?;
            cost.time += started.elapsed();
            cost.memory = cost.memory.max(used.rusage.maxrss);
            // A run that did not do the work must not pass for a fast one.
            let start = std::io::read_to_string({
                std::io::Seek::rewind(&mut report)?;
                std::io::Read::take(report, 12)
            })?;
            ensure!(
                matches!(used.status.code(), Some(0..=2))
                    && (used.status.code() != Some(1) || start != r#"{"issues":[]"#),
                "{command:?} failed: {}",
                used.status
            );
        }
        Ok(cost)
    }
}
