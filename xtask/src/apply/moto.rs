//! Applies a good and a bad example of many aws rows against moto, and compares that with rlint.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::terraform::Tools;
use crate::data::sources::{PROVIDERS, Sources, read_text};
use common::examples::{self, Example};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The `moto_server` program
    #[arg(long)]
    moto: PathBuf,
    /// The `terraform` program [default: installed from conda-forge]
    #[arg(long)]
    terraform: Option<PathBuf>,
    /// A folder for `terraform init -plugin-dir` [default: installed from conda-forge]
    #[arg(long)]
    providers: Option<PathBuf>,
    /// Run this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
    /// Apply only the examples whose titles hold one of these
    titles: Vec<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let sources = Sources { cache: crate::root().join("target/data-cache") };
    let tools = Tools {
        terraform: args.terraform.map_or_else(|| sources.terraform(), Ok)?.canonicalize()?,
        providers: args
            .providers
            .map_or_else(|| sources.plugin_dir(PROVIDERS[0]), Ok)?
            .canonicalize()?,
        moto: std::path::absolute(args.moto)?,
    };
    let text = read_text(&crate::root().join("rulesets/aws/tests/apply.txt"))?;
    let mut examples = examples::parse(&text);
    examples.retain(|it| {
        args.titles.is_empty() || args.titles.iter().any(|part| it.title.contains(part))
    });
    let root = crate::root().join("target/apply-moto");
    let names = write_modules(&root, &examples)?;
    let findings = lint(&crate::rlint_program(args.rlint)?, &root)?;
    let failures = tools.judge(&root, names)?;

    let (mut judged, mut disagreements) = (0, 0);
    for (index, Example { rule, title, .. }) in examples.iter().enumerate() {
        let [good, bad] = module_names(index);
        let is_found = |module: &str| findings.contains(&(module.to_owned(), (*rule).to_owned()));
        let verdict = match (failures.get(&good), failures.get(&bad)) {
            _ if findings.iter().any(|(module, _)| *module == good) || !is_found(&bad) => {
                disagreements += 1;
                "DISAGREES: rlint must report the bad example alone".to_owned()
            }
            (Some(reason), _) => format!("not judged, as the good example fails ({reason})"),
            (None, None) => "not judged, as moto takes the bad example".to_owned(),
            (None, Some(reason)) => {
                judged += 1;
                format!("agrees ({reason})")
            }
        };
        println!("{rule}, {title}: {}", verdict.lines().next().unwrap_or_default());
    }
    println!(
        "{} pairs of examples; moto judges {judged}, and rlint agrees on those",
        examples.len()
    );
    ensure!(disagreements == 0, "rlint is wrong about {disagreements}");
    Ok(())
}

fn module_names(index: usize) -> [String; 2] {
    ["good", "bad"].map(|side| format!("{side}{index}"))
}

fn write_modules(root: &Path, examples: &[Example]) -> Result<BTreeSet<String>> {
    if root.exists() {
        fs::remove_dir_all(root)?;
    }
    // It is a repository of its own, so that rlint's is not searched.
    fs::create_dir_all(root.join(".git"))?;
    let mut names = BTreeSet::new();
    for (index, example) in examples.iter().enumerate() {
        for (name, text) in module_names(index).into_iter().zip([&example.good, &example.bad]) {
            fs::create_dir(root.join(&name))?;
            fs::write(
                root.join(&name).join("main.tf"),
                text.replace("NAME", &format!("rlint-{name}")),
            )?;
            names.insert(name);
        }
    }
    Ok(names)
}

/// The module and the rule of each finding of the rules about aws.
fn lint(rlint: &Path, root: &Path) -> Result<BTreeSet<(String, String)>> {
    let output =
        Command::new(rlint).args(["--strict", "--format=json", "."]).current_dir(root).output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let finding = |issue: &Value| {
        let (module, _) = issue["range"]["filename"].as_str()?.split_once('/')?;
        let rule = issue["rule"]["name"]
            .as_str()
            .filter(|it| it.starts_with("aws_") && !it.contains("deprecated"))?;
        Some((module.to_owned(), rule.to_owned()))
    };
    Ok(report["issues"]
        .as_array()
        .context("expected findings")?
        .iter()
        .filter_map(finding)
        .collect())
}
