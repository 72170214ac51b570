//! Lists the resource types that are used often and have no row in a table, nor a reason to have none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ignore::WalkBuilder;

use crate::corpus::is_module_file;
use crate::data::sources::{PROVIDERS, read_text};

const TABLES: [&str; 5] = ["names", "networks", "references", "combinations", "conflicts"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The repositories whose resources are counted
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// How many blocks of a type make it one that must be covered
    #[arg(long, default_value_t = 10)]
    uses: usize,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let counts = count_types(&args.folders)?;
    let mut gaps = Vec::new();
    println!(
        "| Ruleset | Table | Rows | Types | Common types with a row | With a reason for none |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for cloud in PROVIDERS.map(|pin| pin.name) {
        let is_common = |(name, count): &(&String, &usize)| {
            **count >= args.uses && name.split('_').next() == Some(cloud)
        };
        let common = Vec::from_iter(counts.iter().filter(is_common).map(|(name, _)| name.as_str()));
        let reasons =
            read_text(&crate::root().join(format!("xtask/catalogue/{cloud}/no_rows.tsv")))?;
        for table in TABLES {
            let text = table_text(cloud, table);
            let (covered, excused) = (types_in(table, &text), excused(table, &reasons));
            let (with_row, others): (Vec<&str>, Vec<&str>) =
                common.iter().partition(|it| covered.contains(*it));
            let (with_reason, bare): (Vec<&str>, Vec<&str>) =
                others.iter().partition(|it| excused.contains(*it));
            let [rows, types] = [text.lines().count(), covered.len()];
            println!(
                "| {cloud} | {table} | {rows} | {types} | {} | {} |",
                with_row.len(),
                with_reason.len()
            );
            gaps.extend(bare.iter().map(|name| format!("{table}\t{name}")));
        }
    }
    ensure!(gaps.is_empty(), "these have neither a row nor a reason:\n{}", gaps.join("\n"));
    Ok(())
}

fn count_types(folders: &[PathBuf]) -> Result<BTreeMap<String, usize>> {
    let mut counts = BTreeMap::new();
    let entries = folders.iter().flat_map(|folder| WalkBuilder::new(folder).build().flatten());
    for entry in entries.filter(|it| is_module_file(it.file_name()) && it.path().is_file()) {
        let file =
            terraform::parse_file(&entry.file_name().to_string_lossy(), fs::read(entry.path())?);
        for name in file.body().blocks_named("resource").filter_map(|block| block.label(0)) {
            *counts.entry(name.to_owned()).or_default() += 1;
        }
    }
    Ok(counts)
}

/// The rows that are kept by editing, and the generated ones. A table may lack either.
fn table_text(cloud: &str, table: &str) -> String {
    let read = |folder| {
        fs::read_to_string(crate::root().join(format!("rulesets/{cloud}/{folder}/{table}.tsv")))
    };
    ["lists", "data"].map(|folder| read(folder).unwrap_or_default()).concat()
}

/// A conflict has a type on each side, and a subnet names its network's.
fn types_in<'t>(table: &str, text: &'t str) -> BTreeSet<&'t str> {
    let of_row = |row: &'t str| {
        let columns: Vec<_> = row.split('\t').collect();
        let other = match table {
            "conflicts" => columns.get(2).copied(),
            "networks" => columns.get(3).and_then(|link| link.split('>').nth(1)),
            _ => None,
        };
        [columns[0]].into_iter().chain(other)
    };
    text.lines().flat_map(of_row).collect()
}

/// A line of `reasons` has a table, a reason, and the types that it holds for.
fn excused<'t>(table: &str, reasons: &'t str) -> BTreeSet<&'t str> {
    let lines = reasons.lines().filter_map(|line| line.strip_prefix(table)?.rsplit_once('\t'));
    lines.flat_map(|(_, types)| types.split(' ')).collect()
}

#[test]
fn no_type_has_both_a_row_and_a_reason_for_none() {
    for cloud in PROVIDERS.map(|pin| pin.name) {
        let reasons =
            read_text(&crate::root().join(format!("xtask/catalogue/{cloud}/no_rows.tsv"))).unwrap();
        for table in TABLES {
            let text = table_text(cloud, table);
            let both = &types_in(table, &text) & &excused(table, &reasons);
            assert!(both.is_empty(), "{table}: {both:?}");
        }
    }
}
