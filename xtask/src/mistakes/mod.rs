//! Makes blind changes to real modules, and counts those that Terraform refuses and rlint finds.
//! docs/strict.md has the method.

mod change;
mod inputs;
mod judge;
mod linter;
mod module;
mod table;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;

use self::change::Change;
use self::judge::{Judge, Verdict};
use self::module::Module;
use self::table::Outcome;
use crate::data::sources::Sources;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Repositories to take modules from
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many modules to change
    #[arg(long, default_value_t = 40)]
    modules: usize,
    /// How many changes each gets, one at a time
    #[arg(long, default_value_t = 150)]
    changes: usize,
    /// Where downloads and Terraform's verdicts are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Run this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let cache = (args.cache).unwrap_or_else(|| crate::root().join("target/data-cache"));
    let mut judge = Judge::new(&Sources { cache: std::path::absolute(cache)? })?;
    let rlint = crate::rlint_program(args.rlint)?;

    let mut candidates = Module::find(&args.folders)?;
    Rng::with_seed(args.seed).shuffle(&mut candidates);
    let (mut outcomes, mut used) = (Vec::new(), 0);
    for module in &candidates {
        if used == args.modules {
            break;
        }
        // A module that does not plan as it is can tell nothing about what a plan refuses.
        if judge.verdicts(module, &[module])? == [Verdict::Passes] {
            eprintln!("changing {}", module.folder.display());
            let changes =
                change::seeded(module, args.changes, &mut Rng::with_seed(args.seed + used as u64));
            outcomes.extend(try_changes(module, &changes, &mut judge, &rlint)?);
            used += 1;
        }
    }
    println!("{} changes to {used} modules", outcomes.len());
    table::print(&outcomes);
    Ok(())
}

fn try_changes(
    module: &Module,
    changes: &[Change],
    judge: &mut Judge,
    rlint: &Path,
) -> Result<Vec<Outcome>> {
    let changed: Vec<_> = changes.iter().map(|change| module.with(change)).collect();
    let mut all = vec![module];
    all.extend(&changed);
    let verdicts = judge.verdicts(module, &all[1..])?;
    let mut objections = linter::objections(rlint, module, &all)?;
    let before: BTreeSet<_> = objections.remove(0).into_iter().collect();
    let outcome = |((change, verdict), mut objections): ((&Change, _), Vec<String>)| {
        objections.retain(|objection| !before.contains(objection));
        Outcome { kind: change.kind, description: change.describe(module), verdict, objections }
    };
    Ok(changes.iter().zip(verdicts).zip(objections).map(outcome).collect())
}
