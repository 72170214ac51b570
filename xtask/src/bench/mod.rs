//! Times rlint beside its peers or an older build. docs/performance.md has the method.

mod editor;
mod generate;
mod inputs;
mod measure;
mod plans;
mod process;
mod rows;
mod table;
mod work;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;

use inputs::{Input, Inputs};
use measure::{Job, Outcome, side_by_side};
use rows::{Row, Rows, SLOW_INPUT};
use table::{Measured, Table};
use work::{Program, Work};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Repositories to lint; without any, the rows for the corpus are left out
    ///
    /// The rows for the whole corpus in one run need them to be all the folders of one folder.
    folders: Vec<PathBuf>,
    /// Also time this one module, which uses the aws provider
    ///
    /// The rows about calls pass it the arguments of terraform-aws-vpc.
    #[arg(long)]
    module: Option<PathBuf>,
    /// A plugin folder with the aws provider, to time `terraform validate` on that module
    #[arg(long, requires = "module")]
    providers: Option<PathBuf>,
    /// Time this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
    /// Compare CPU time with this older rlint, and run no other tool
    #[arg(long, value_name = "OLD_BINARY")]
    against: Option<PathBuf>,
    /// Measure only the rows whose name has a match of this
    #[arg(long, value_name = "REGEX")]
    rows: Option<Regex>,
    /// Leave out the runs of tflint and trivy over the repositories, which take minutes
    #[arg(long)]
    quick: bool,
    /// Divide the sizes of the generated inputs by this, to try them out
    #[arg(long, value_name = "N", default_value = "1")]
    shrink: NonZeroUsize,
}

struct Bench<'a> {
    args: &'a Args,
    rlint: PathBuf,
    inputs: Inputs<'a>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let rlint = crate::rlint_program(args.rlint.clone())?;
    let bench = Bench { args, rlint, inputs: Inputs::new(args)? };
    let all_rules = bench.inputs.all_rules_flag()?;
    let every_rule = bench.inputs.every_rule_flag()?;
    let rows = Rows { all_rules: &all_rules, every_rule: &every_rule, shrink: args.shrink.get() };
    let mut groups = rows.groups();
    if let Some(pattern) = &args.rows {
        for rows in &mut groups {
            rows.retain(|row| pattern.is_match(&row.works()[0].name));
        }
    }
    match &args.against {
        Some(old) => {
            let path = old.canonicalize().with_context(|| format!("no {}", old.display()))?;
            bench.compare_with_old_build(&groups, &path)
        }
        None => bench.check_targets(&groups),
    }
}

impl Bench<'_> {
    fn check_targets(&self, groups: &[Vec<Row>]) -> Result<()> {
        let mut table = Table::start(&["Work", "rlint", "Compared with", "", "Result", "Target"]);
        for rows in groups {
            let can_run = |row: &&Row| row.works().iter().all(|work| self.can_run(work));
            let rows: Vec<_> = rows.iter().filter(can_run).collect();
            let outcomes = self.measure(distinct_works(rows.iter().copied()))?;
            for row in rows {
                match row {
                    Row::Compared(works, ratio, target) => {
                        let [ours, theirs] = works.each_ref().map(|it| outcome_of(it, &outcomes));
                        table.compared(ours, theirs, *ratio, *target);
                    }
                    Row::Bounded(work, bound) => table.bounded(outcome_of(work, &outcomes), *bound),
                }
            }
        }
        table.finish()
    }

    fn compare_with_old_build(&self, groups: &[Vec<Row>], old: &Path) -> Result<()> {
        let mut table = Table::start(&["Work", "CPU time", "Old CPU time", "Ratio", "Target"]);
        for rows in groups {
            let is_slow_input = rows.iter().any(|row| row.works()[0].name.starts_with(SLOW_INPUT));
            for work in distinct_works(rows) {
                if matches!(work.program, Program::Peer(_)) || !self.can_run(work) {
                    continue;
                }
                let outcomes = side_by_side(&[self.job(work, &self.rlint)?, self.job(work, old)?]);
                let name = name_outside_its_row(work, rows);
                table.against((&name, &outcomes[0]), &outcomes[1], is_slow_input);
            }
        }
        table.finish()
    }

    fn can_run(&self, work: &Work) -> bool {
        let takes_minutes =
            work.runs_alone && matches!(work.input, Input::Corpus | Input::Repository(_));
        self.inputs.has(work.input) && !(takes_minutes && self.args.quick)
    }

    fn job<'a>(&self, work: &'a Work, rlint: &'a Path) -> Result<Job<'a>> {
        Ok(Job { work, folders: self.inputs.folders(work.input)?, rlint })
    }

    fn measure<'a>(&self, works: Vec<&'a Work>) -> Result<Vec<(&'a Work, Outcome)>> {
        let (alone, together): (Vec<_>, Vec<_>) = works.into_iter().partition(|it| it.runs_alone);
        let mut outcomes = Vec::new();
        for works in [&together[..]].into_iter().chain(alone.chunks(1)) {
            let jobs = works.iter().map(|work| self.job(work, &self.rlint));
            let measured = side_by_side(&jobs.collect::<Result<Vec<_>>>()?);
            outcomes.extend(works.iter().copied().zip(measured));
        }
        Ok(outcomes)
    }
}

fn distinct_works<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<&'a Work> {
    let mut works = Vec::<&Work>::new();
    for work in rows.into_iter().flat_map(Row::works) {
        if !works.iter().any(|known| known.is_same_run(work)) {
            works.push(work);
        }
    }
    works
}

fn outcome_of<'a>(work: &'a Work, outcomes: &'a [(&Work, Outcome)]) -> Measured<'a> {
    let found = outcomes.iter().find(|(measured, _)| measured.is_same_run(work));
    (&work.name, &found.expect("every work of a row is measured").1)
}

/// A row's second work has a name like "one thread", which says little without the first.
fn name_outside_its_row(work: &Work, rows: &[Row]) -> String {
    match rows.iter().map(Row::works).find(|works| works.contains(work)) {
        Some([first, _]) if first != work => format!("{}, but {}", first.name, work.name),
        _ => work.name.clone(),
    }
}
