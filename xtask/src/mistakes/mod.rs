//! Plants mistakes in real modules, and counts those that each tool finds. docs/strict.md has the
//! method.

mod module;
mod plant;
mod table;
mod tools;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use self::module::Module;
use self::plant::{Kind, Mistake};
use self::table::Outcome;
use self::tools::Tools;
use crate::data::provider::Provider;
use crate::data::schema::Schema;
use crate::data::sources::{PROVIDERS, Sources};

/// How many mistakes of each kind a module gets, if it has room for them.
const PER_KIND: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Repositories to take modules from
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where downloads and the other tools' verdicts are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
    /// The tflint to compare with
    #[arg(long, default_value = "tflint")]
    tflint: PathBuf,
    /// Run this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let cache = (args.cache).unwrap_or_else(|| crate::root().join("target/data-cache"));
    let sources = Sources { cache: std::path::absolute(cache)? };
    let rlint = crate::rlint_program(args.rlint)?;
    let tools = Tools::new(&sources, args.tflint, rlint)?;

    let mut candidates = Module::find(&args.folders)?;
    Rng::with_seed(args.seed).shuffle(&mut candidates);
    let (mut outcomes, mut false_alarms) = (Vec::new(), Vec::new());
    for pin in PROVIDERS {
        let modules = valid_modules(&candidates, pin.name, &tools)?;
        let schema = Provider::open(pin, &sources)?.schema()?;
        for module in &modules {
            false_alarms.extend(tools.strict_errors(module)?);
        }
        let tried: Vec<_> = (modules.par_iter())
            .map(|module| try_mistakes(module, &schema, args.seed, &tools))
            .collect::<Result<_>>()?;
        let count: usize = tried.iter().map(Vec::len).sum();
        println!("{}: {count} mistakes in {} modules", pin.name, tried.len());
        outcomes.extend(tried.into_iter().flatten());
    }
    table::print(&outcomes);
    ensure!(
        false_alarms.is_empty(),
        "strict rules refuse modules that Terraform accepts:\n{}",
        false_alarms.join("\n")
    );
    Ok(())
}

/// The first modules of one provider that Terraform accepts.
fn valid_modules<'m>(
    candidates: &'m [Module],
    provider: &str,
    tools: &Tools,
) -> Result<Vec<&'m Module>> {
    // The AWS provider takes five times as long to start as the others.
    let wanted = if provider == "aws" { 6 } else { 16 };
    let mut valid = Vec::new();
    for module in candidates.iter().filter(|module| module.uses(provider)) {
        if valid.len() < wanted && tools.terraform_accepts(module, module)? {
            valid.push(module);
        }
    }
    Ok(valid)
}

fn try_mistakes(
    module: &Module,
    schema: &Schema,
    seed: u64,
    tools: &Tools,
) -> Result<Vec<Outcome>> {
    eprintln!("planting in {}", module.folder.display());
    let mut rng = Rng::with_seed(seed);
    let mut by_kind = BTreeMap::<Kind, Vec<Mistake>>::new();
    for mistake in plant::possible(module, schema, &mut rng) {
        by_kind.entry(mistake.kind).or_default().push(mistake);
    }
    let (tflint_before, rlint_before) = (tools.tflint(module)?, tools.rlint(module)?);
    let chosen = (by_kind.into_values()).flat_map(|all| rng.choose_multiple(all, PER_KIND));
    let judge = |mistake: Mistake| {
        let planted = module.with(&mistake);
        Ok(Outcome {
            terraform: !tools.terraform_accepts(module, &planted)?,
            tflint: mistake.is_found(&tflint_before, &tools.tflint(&planted)?),
            rlint: mistake.is_found(&rlint_before, &tools.rlint(&planted)?),
            kind: mistake.kind,
            description: mistake.describe(module),
        })
    };
    chosen.map(judge).collect()
}
