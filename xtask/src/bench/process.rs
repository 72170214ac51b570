//! Runs one process, and stops it if it takes too much time or memory.

use std::fs;
use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use wait4::{ResUse, Wait4};

/// How much of the output is kept. A child's peak memory starts at this process's.
const KEPT_BYTES: u64 = 64 << 10;
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(super) struct Cap {
    pub(super) time: Duration,
    /// Resident bytes. Only Linux tells them. A limit on address space would stop Wasmtime.
    pub(super) memory: u64,
}

pub(super) struct Finished {
    pub(super) time: Duration,
    pub(super) used: ResUse,
    pub(super) start_of_output: String,
}

pub(super) fn run(command: &mut Command, cap: Option<Cap>) -> Result<Finished> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let started = Instant::now();
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let mut output = child.stdout.take().context("no standard output")?;
    let mut kept = Vec::new();
    // The child is reaped only after the watch, so that its id cannot be another's by then.
    let (read, watched) = thread::scope(|scope| {
        let (is_running, has_ended) = mpsc::channel();
        let child = &mut child;
        let watcher = cap.map(|cap| scope.spawn(move || watch(child, cap, &has_ended)));
        let read = output.by_ref().take(KEPT_BYTES).read_to_end(&mut kept);
        let read = read.and_then(|_| io::copy(&mut output, &mut io::sink()));
        drop(is_running);
        (read, watcher.map_or(Ok(Ok(())), thread::ScopedJoinHandle::join))
    });
    let used = child.wait4()?;
    let time = started.elapsed();
    watched.map_err(|_| anyhow!("the watch on the process panicked"))??;
    read?;
    Ok(Finished { time, used, start_of_output: String::from_utf8_lossy(&kept).into_owned() })
}

fn watch(child: &mut Child, cap: Cap, has_ended: &Receiver<()>) -> Result<()> {
    let started = Instant::now();
    while has_ended.recv_timeout(TIME_BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
        if started.elapsed() > cap.time {
            child.kill()?;
            bail!("stopped after {:?}", cap.time);
        }
        if resident_bytes(child).is_some_and(|bytes| bytes > cap.memory) {
            child.kill()?;
            bail!("stopped at {} MiB", cap.memory >> 20);
        }
    }
    Ok(())
}

fn resident_bytes(child: &Child) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_process_is_stopped_at_either_cap() {
        let stop = |time, memory| {
            let cap = Some(Cap { time, memory });
            run(Command::new("sleep").arg("60"), cap).err().unwrap().to_string()
        };
        assert_eq!(stop(Duration::ZERO, u64::MAX), "stopped after 0ns");
        assert_eq!(stop(Duration::MAX, 0), "stopped at 0 MiB");
    }
}
