//! With every rule on, a baseline and `--new-since` must hide all old findings and no new one.

mod edits;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use super::fixes::copy_repository;
use super::{ALL_RULES, Linter, RULESETS, commit_all};

const BASELINE: &str = ".rlint-baseline.json";
const WAYS: [&str; 2] = ["--baseline=.rlint-baseline.json", "--new-since=HEAD"];

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    corpus: super::Args,
    /// The program whose `fmt` reformats the code
    #[arg(long, default_value = "terraform")]
    terraform: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let linter = with_every_rule(crate::rlint_program(args.corpus.rlint)?)?;
    let mut total = 0;
    for repository in &args.corpus.folders {
        let scratch = TempDir::new()?;
        let copy = scratch.path().canonicalize()?.join("repository");
        copy_repository(&repository.canonicalize()?, &copy)?;
        commit_all(&copy)?;
        println!("{}", repository.display());
        total += check(&linter, &copy, &args.terraform)?;
    }
    ensure!(total == 0, "{total} results are wrong");
    Ok(())
}

fn with_every_rule(program: PathBuf) -> Result<Linter> {
    #[derive(Deserialize)]
    struct Listed {
        name: String,
        enabled: bool,
    }
    let folder = TempDir::new()?;
    let (path, mut config) = (folder.path().join(".tflint.hcl"), [ALL_RULES, RULESETS].concat());
    fs::write(&path, &config)?;
    let mut list = Command::new(&program);
    list.args(["--list-rules", "--strict", "--format=json"]).current_dir(folder.path());
    let rules: Vec<Listed> = serde_json::from_slice(&list.output()?.stdout)?;
    for Listed { name, .. } in rules.iter().filter(|rule| !rule.enabled) {
        let options = if name.ends_with("_tags") { "tags = [\"Owner\"]\n" } else { "" };
        config += &format!("rule \"{name}\" {{\nenabled = true\n{options}}}\n");
    }
    fs::write(path, config)?;
    Ok(Linter { name: "every rule", program, config_folder: Some(folder) })
}

/// Gives the number of wrong results.
fn check(linter: &Linter, copy: &Path, terraform: &Path) -> Result<usize> {
    let lint = |flag: &str| linter.lint(copy, Path::new("."), &["--strict", flag]);
    let old = linter.baseline(copy)?;
    let left = lint(&format!("--write-baseline={BASELINE}"))?.entries;
    if let Some(error) = left.first() {
        anyhow::bail!("writing the baseline fails: {error}");
    }
    let mut wrong = 0;
    let mut expect = |step: String, planted: Option<&edits::Planted>| -> Result<()> {
        let mut counts = Vec::new();
        for way in WAYS {
            let mut entries = lint(way)?.entries;
            counts.push(format!("{} with {way}", entries.len()));
            if let Some(planted) = planted {
                match entries.iter().position(|entry| planted.is(entry)) {
                    Some(index) => drop(entries.remove(index)),
                    None => {
                        println!("    {way} misses the planted mistake");
                        wrong += 1;
                    }
                }
            }
            for entry in &entries {
                println!("    {way} reports {entry}");
            }
            wrong += entries.len();
        }
        println!("  {step}: {}", counts.join(", "));
        Ok(())
    };
    expect(format!("{} findings and errors accepted", old.entries.len()), None)?;

    // It fails on a repository with a broken file, and formats the others all the same.
    let mut format = Command::new(terraform);
    format.args(["fmt", "-recursive"]).current_dir(copy).env("CHECKPOINT_DISABLE", "1");
    let formatted = format.stderr(Stdio::null()).output().context("cannot run `terraform fmt`")?;
    let count = String::from_utf8_lossy(&formatted.stdout).lines().count();
    expect(format!("`terraform fmt` changed {count} files"), None)?;

    let files = edits::editable_files(copy)?;
    let count = edits::rewrite(&files, edits::with_comments)?;
    expect(format!("comment lines added to {count} files"), None)?;
    let count = edits::rewrite(&files, edits::with_blocks_reversed)?;
    expect(format!("blocks reversed in {count} files"), None)?;

    let planted = edits::plant(copy, &files, &old)?;
    expect(format!("a mistake planted in {}", planted.file.display()), Some(&planted))?;
    Ok(wrong)
}
