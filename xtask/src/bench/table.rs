//! Prints the results as a Markdown table, and holds them to their targets.

use anyhow::{Result, ensure};

use super::measure::Cost;

/// What rlint's cost is, as a multiple of another.
#[derive(Clone, Copy)]
pub enum Ratio {
    Speed,
    Time,
    Memory,
}

pub struct Table {
    missed: usize,
}

impl Table {
    pub fn start() -> Self {
        println!("| Work | rlint | Compared with | | Result | Target |\n|---|---|---|---|---|---|");
        Self { missed: 0 }
    }

    pub fn row(
        &mut self,
        (work, ours): (&str, Cost),
        (peer, theirs): (&str, Cost),
        ratio: Ratio,
        target: Option<f64>,
    ) {
        let (times, unit) = match ratio {
            Ratio::Speed => (theirs.time.div_duration_f64(ours.time), "as fast"),
            Ratio::Time => (ours.time.div_duration_f64(theirs.time), "as long"),
            Ratio::Memory => (ours.memory as f64 / theirs.memory as f64, "the memory"),
        };
        let verdict = target.map(|target| {
            let (bound, is_met) = match ratio {
                Ratio::Speed => ("at least", times >= target),
                Ratio::Time | Ratio::Memory => ("at most", times <= target),
            };
            self.missed += usize::from(!is_met);
            format!("{bound} {target}{}", if is_met { "" } else { ": **missed**" })
        });
        let (decimals, verdict) = (usize::from(times < 20.0), verdict.unwrap_or_default());
        println!(
            "| {work} | {ours} | {peer} | {theirs} | {times:.decimals$} times {unit} | {verdict} |"
        );
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.missed == 0, "{} of the targets are missed", self.missed);
        Ok(())
    }
}
