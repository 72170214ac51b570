//! Prints the results as a Markdown table, and holds them to their targets.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::measure::{Cost, Outcome};

const SLOW_INPUT_TIME: Duration = Duration::from_secs(2);
const SLOW_INPUT_MEGABYTES: u64 = 500;
/// The most CPU time that rlint may take, as a multiple of an older build's.
const REGRESSION_LIMIT: f64 = 1.1;

/// What rlint's cost is, as a multiple of another.
#[derive(Clone, Copy)]
pub(super) enum Ratio {
    Speed,
    Time,
    Memory,
    /// The difference in milliseconds, and no multiple.
    AddedTime,
}

/// What a work must keep to, with nothing beside it.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    /// The time and memory that every input which is built to be slow is given.
    SlowInput,
    Time(Duration),
    Mebibytes(u64),
}

impl Bound {
    fn allows(self, cost: &Cost) -> bool {
        match self {
            Self::SlowInput => {
                cost.time <= SLOW_INPUT_TIME && cost.memory <= SLOW_INPUT_MEGABYTES * 1_000_000
            }
            Self::Time(time) => cost.time <= time,
            Self::Mebibytes(size) => cost.memory <= size << 20,
        }
    }

    fn target(self) -> String {
        match self {
            Self::SlowInput => format!("at most {SLOW_INPUT_TIME:?} and {SLOW_INPUT_MEGABYTES} MB"),
            Self::Time(time) => format!("at most {time:?}"),
            Self::Mebibytes(size) => format!("at most {size} MiB"),
        }
    }
}

/// A work's name, and how it fared.
pub(super) type Measured<'a> = (&'a str, &'a Outcome);

pub(super) struct Table {
    rows: usize,
    missed: usize,
}

impl Table {
    pub(super) fn start(columns: &[&str]) -> Self {
        println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
        Self { rows: 0, missed: 0 }
    }

    pub(super) fn compared(
        &mut self,
        (work, ours): Measured,
        (peer, theirs): Measured,
        ratio: Ratio,
        target: Option<f64>,
    ) {
        let cells = [work, &describe(ours), peer, &describe(theirs)];
        let (Ok(ours), Ok(theirs)) = (ours, theirs) else {
            return self.print(&[&cells[..], &[""]].concat(), "a result", false);
        };
        #[expect(clippy::cast_precision_loss, reason = "no machine has 2^53 bytes")]
        let (times, unit) = match ratio {
            Ratio::Speed => (theirs.time.div_duration_f64(ours.time), "as fast"),
            Ratio::Time => (ours.time.div_duration_f64(theirs.time), "as long"),
            Ratio::Memory => (ours.memory as f64 / theirs.memory as f64, "the memory"),
            Ratio::AddedTime => ((ours.time.as_secs_f64() - theirs.time.as_secs_f64()) * 1e3, ""),
        };
        let (target, is_met) = match (target, ratio) {
            (None, _) => (String::new(), true),
            (Some(target), Ratio::Speed) => (format!("at least {target}"), times >= target),
            (Some(target), _) => (format!("at most {target}"), times <= target),
        };
        let result = match ratio {
            Ratio::AddedTime => format!("{times:.0} ms more"),
            _ => format!("{times:.*} times {unit}", usize::from(times < 20.0)),
        };
        self.print(&[&cells[..], &[&result]].concat(), &target, is_met);
    }

    pub(super) fn bounded(&mut self, (work, ours): Measured, bound: Bound) {
        let is_met = ours.as_ref().is_ok_and(|cost| bound.allows(cost));
        self.print(&[work, &describe(ours), "", "", ""], &bound.target(), is_met);
    }

    /// `may_be_new` is for a work that an older build need not survive.
    pub(super) fn against(&mut self, (work, new): Measured, old: &Outcome, may_be_new: bool) {
        let cpu_time = |outcome: &Outcome| match outcome {
            Ok(cost) => format!("{:.1?}", cost.cpu_time),
            Err(reason) => reason.clone(),
        };
        let (ratio, is_met) = match (new, old) {
            (Ok(new), Ok(old)) => {
                let ratio = new.cpu_time.div_duration_f64(old.cpu_time);
                (format!("{ratio:.2}"), ratio <= REGRESSION_LIMIT)
            }
            _ => (String::new(), new.is_ok() && may_be_new),
        };
        let target = format!("at most {REGRESSION_LIMIT:.2}");
        self.print(&[work, &cpu_time(new), &cpu_time(old), &ratio], &target, is_met);
    }

    fn print(&mut self, cells: &[&str], target: &str, is_met: bool) {
        self.rows += 1;
        self.missed += usize::from(!is_met);
        let verdict = if is_met { "" } else { ": **missed**" };
        println!("| {} | {target}{verdict} |", cells.join(" | "));
    }

    pub(super) fn finish(self) -> Result<()> {
        ensure!(self.rows > 0, "the arguments select no row");
        ensure!(self.missed == 0, "{} of the targets are missed", self.missed);
        Ok(())
    }
}

fn describe(outcome: &Outcome) -> String {
    outcome.as_ref().map_or_else(String::clone, Cost::to_string)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(milliseconds: u64, megabytes: u64) -> Cost {
        let time = Duration::from_millis(milliseconds);
        Cost { time, cpu_time: time, memory: megabytes * 1_000_000 }
    }

    fn passes(add_row: impl FnOnce(&mut Table)) -> bool {
        let mut table = Table::start(&[]);
        add_row(&mut table);
        table.finish().is_ok()
    }

    #[test]
    fn more_than_a_tenth_more_cpu_time_fails() {
        let (old, stopped) = (Ok(cost(100, 1)), Err("stopped".to_owned()));
        assert!(passes(|table| table.against(("", &Ok(cost(109, 1))), &old, false)));
        assert!(!passes(|table| table.against(("", &Ok(cost(111, 1))), &old, true)));
        assert!(passes(|table| table.against(("", &old), &stopped, true)));
        assert!(!passes(|table| table.against(("", &old), &stopped, false)));
        assert!(!passes(|table| table.against(("", &stopped), &stopped, true)));
    }

    #[test]
    fn a_slow_input_must_keep_to_both_bounds() {
        assert!(passes(|table| table.bounded(("", &Ok(cost(2000, 500))), Bound::SlowInput)));
        for outcome in [Ok(cost(2001, 1)), Ok(cost(1, 501)), Err("stopped".to_owned())] {
            assert!(!passes(|table| table.bounded(("", &outcome), Bound::SlowInput)));
        }
    }

    #[test]
    fn a_bound_on_time_or_memory_leaves_the_other_free() {
        let (time, memory) = (Bound::Time(Duration::from_millis(50)), Bound::Mebibytes(100));
        assert!(time.allows(&cost(50, 900)) && !time.allows(&cost(51, 1)));
        assert!(memory.allows(&cost(9000, 104)) && !memory.allows(&cost(1, 105)));
    }

    #[test]
    fn an_empty_table_fails() {
        assert!(!passes(|_| {}));
    }
}
