//! Regenerates the tables of the rules about what only `apply` refuses.

mod actions;
mod fargate;
mod iam_conflicts;
mod names;
mod references;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::models::Models;
use super::provider::Provider;
use super::sources::{PROVIDERS, Sources, read_text};
use super::{Catalogue, lines};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where downloads and the providers' answers are kept [default: target/data-cache]
    #[arg(long)]
    cache: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let cache = (args.cache).unwrap_or_else(|| crate::root().join("target/data-cache"));
    let sources = Sources { cache: std::path::absolute(cache)? };
    for pin in PROVIDERS {
        let folder = crate::root().join("rulesets").join(pin.name);
        let (schema, catalogue) =
            (Provider::open(pin, &sources)?.schema()?, Catalogue::of(pin.name));
        let references = references::rows(&schema, &catalogue.text("references.tsv")?);
        let mut tables = vec![
            ("names", names::rows(&schema, &read_text(&folder.join("lists/names.tsv"))?)),
            ("references", references.with_context(|| format!("ruleset {}", pin.name))?),
        ];
        let mut models = Models::new(&sources);
        match pin.name {
            "aws" => tables.extend([
                ("actions", actions::rows(&sources, &mut models, &catalogue.gaps("actions")?)?),
                ("fargate_sizes", fargate::rows(&mut models)?),
            ]),
            "google" => tables.push(("conflicts", iam_conflicts::rows(&schema))),
            _ => {}
        }
        for (name, mut rows) in tables {
            rows.sort_by(|a, b| a.split('\t').next().cmp(&b.split('\t').next()));
            eprintln!("{}: {} rows of {name}", pin.name, rows.len());
            fs::write(folder.join(format!("data/{name}.tsv")), lines(rows))?;
        }
    }
    eprintln!("now run `cargo xtask guests`");
    Ok(())
}
