//! Compares the evaluator with `terraform console` on generated expressions.
//!
//! The two must agree on value, type and sensitivity, or both fail. Only rlint may answer
//! "unknown" where the other knows more; the report says how often it did. Such an unknown part can
//! also hide an error or a type from the expression around it, which is reported but allowed.

mod answer;
mod console;
mod generate;
mod report;
mod workspace;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use answer::Answer;
use console::Console;
use generate::{Generator, Sample};
use report::{Comparison, Report};
use workspace::Workspace;

const REFERENCE: &str = "Terraform v1.15.";
const BATCH: usize = 1000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many different expressions to generate
    #[arg(long, default_value_t = 20_000)]
    count: usize,
    /// The generator's seed [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// The Terraform program
    #[arg(long, default_value = "terraform")]
    terraform: PathBuf,
    /// Also list the expressions that only rlint left unknown
    #[arg(long)]
    list_unknown: bool,
    /// Show both answers for these expressions instead of generating any
    expressions: Vec<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let workspace = Workspace::create()?;
    let console = Console { program: &args.terraform, folder: workspace.folder() };
    let version = console.version()?;
    ensure!(
        version.starts_with(REFERENCE),
        "rlint follows {REFERENCE}x, but this is {version}; name another program with --terraform"
    );
    console.check_module()?;
    let compare = |texts: &[String]| -> Result<Vec<Comparison>> {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let answers = console.ask(&texts)?.into_iter().zip(workspace.evaluate(&texts)?);
        let comparison = |(text, (terraform, rlint)): (&str, (Answer, Answer))| Comparison {
            text: text.to_owned(),
            terraform,
            rlint,
        };
        Ok(texts.into_iter().zip(answers).map(comparison).collect())
    };

    if !args.expressions.is_empty() {
        let comparisons = compare(&args.expressions)?;
        for comparison in &comparisons {
            println!("{comparison}");
        }
        ensure!(!comparisons.iter().any(Comparison::differs), "the answers differ");
        return Ok(());
    }

    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("{version}, seed {seed}");
    let (mut generator, mut seen) = (Generator::new(seed), HashSet::new());
    let samples: Vec<Sample> = std::iter::repeat_with(|| generator.sample())
        .filter(|sample| seen.insert(sample.text.clone()))
        .take(args.count)
        .collect();

    let mut report = Report::default();
    for batch in samples.chunks(BATCH) {
        let texts: Vec<String> = batch.iter().map(|sample| sample.text.clone()).collect();
        let mut failed = Vec::new();
        for (sample, comparison) in batch.iter().zip(compare(&texts)?) {
            report.count(&comparison);
            if comparison.differs() {
                failed.push((sample, comparison));
            } else if args.list_unknown && comparison.is_left_unknown() {
                println!("left unknown: {comparison}");
            }
        }
        explain(&failed, compare, &mut report)?;
    }
    print!("{report}");
    ensure!(report.disagreements == 0, "rlint and Terraform disagree");
    Ok(())
}

/// Prints and counts each difference, reduced to the shortest part of the expression that shows one.
fn explain(
    failed: &[(&Sample, Comparison)],
    compare: impl Fn(&[String]) -> Result<Vec<Comparison>>,
    report: &mut Report,
) -> Result<()> {
    let parts: Vec<String> = failed.iter().flat_map(|(sample, _)| sample.parts.clone()).collect();
    let parts = if parts.is_empty() { Vec::new() } else { compare(&parts)? };
    for (sample, whole) in failed {
        let own = || parts.iter().filter(|part| sample.parts.contains(&part.text));
        let differing = own().filter(|part| part.differs());
        let smallest = differing.min_by_key(|part| part.text.len()).unwrap_or(whole);
        let has_unknown_part =
            own().any(|part| part.is_left_unknown() && smallest.text.contains(&part.text));
        let has_null_part = own().any(|part| part.is_null() && smallest.text.contains(&part.text));
        if has_null_part && smallest.refuses_null_before_1_16() {
            println!("taken since Terraform 1.16: {smallest}");
        } else if has_unknown_part && smallest.is_harmless() && whole.is_harmless() {
            report.hidden_by_unknown += 1;
            println!("hidden by an unknown part: {smallest}");
        } else {
            report.disagreements += 1;
            println!("DISAGREEMENT: {smallest}");
        }
    }
    Ok(())
}
