//! A run on one file of a module must find in that module what a run on the repository does.

use std::collections::BTreeMap;
use std::convert::identity;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ignore::WalkBuilder;
use rayon::prelude::*;

use super::report::{Entry, Report, surplus};
use super::{Args, Linter, is_module_file};

/// Compares the modules of one run with each other, so it does depend on the paths.
const SHARED_STATE_RULE: &str = "terraform_duplicate_backend_key";

pub(crate) fn run(args: Args) -> Result<()> {
    let linters = Linter::all(args.rlint)?;
    let (mut modules, mut total) = (0, 0);
    for repository in &args.folders {
        let files = first_file_of_each_module(repository)?;
        modules += files.len();
        for linter in &linters {
            let whole = linter.baseline(repository)?;
            let compare = |file: &PathBuf| -> Result<_> {
                Ok(differences(file, &linter.lint(repository, file, &["--strict"])?, &whole))
            };
            let lines = files.par_iter().map(compare).collect::<Result<Vec<_>>>()?.concat();
            println!(
                "{}, {}: {} modules, {} findings and errors, {} differences",
                repository.display(),
                linter.name,
                files.len(),
                whole.entries.len(),
                lines.len()
            );
            for line in &lines {
                println!("  {line}");
            }
            total += lines.len();
        }
    }
    ensure!(modules > 0, "the folders hold no module");
    ensure!(total == 0, "{total} results depend on the path given");
    Ok(())
}

/// Relative to `repository`. Like rlint, this skips what is hidden, linked or ignored by git.
fn first_file_of_each_module(repository: &Path) -> Result<Vec<PathBuf>> {
    let mut files = BTreeMap::new();
    for entry in WalkBuilder::new(repository).ignore(false).sort_by_file_name(Ord::cmp).build() {
        let entry = entry?;
        if is_module_file(entry.file_name()) && entry.path().is_file() {
            let file = entry.path().strip_prefix(repository)?;
            files.entry(file.with_file_name("")).or_insert_with(|| file.to_owned());
        }
    }
    Ok(files.into_values().collect())
}

fn differences(file: &Path, alone: &Report, whole: &Report) -> Vec<String> {
    let is_in_module = |entry: &&Entry| {
        entry.rule_name() != Some(SHARED_STATE_RULE)
            && entry.file().is_none_or(|other| other.parent() == file.parent())
    };
    let [alone, whole]: [Vec<_>; 2] =
        [alone, whole].map(|report| report.entries.iter().filter(is_in_module).collect());
    let mut lines = Vec::new();
    for entry in surplus(&alone, &whole, identity) {
        lines.push(format!("only for {}: {entry}", file.display()));
    }
    for entry in surplus(&whole, &alone, identity) {
        // An error without a place may be about any module.
        if entry.file().is_some() {
            lines.push(format!("only for the repository: {entry}"));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::super::report::example;
    use super::*;

    fn compare(alone: &[&str], whole: &[&str]) -> Vec<String> {
        differences(Path::new("app/main.tf"), &example(alone), &example(whole))
    }

    #[test]
    fn other_modules_and_shared_states_are_left_aside() {
        let both = "r error app/b.tf 1 m";
        let state = format!("{SHARED_STATE_RULE} error app/main.tf 1 m");
        let whole = [both, &state, "r error app/db/main.tf 1 m", "r error a.tf 1 m", "- - - - m"];
        assert_eq!(compare(&[both], &whole), [""; 0]);
    }

    #[test]
    fn a_difference_in_either_direction_is_listed() {
        let repeated = "r error app/b.tf 1 m";
        assert_eq!(
            compare(&[repeated, "- - - - failed"], &[repeated, repeated, "- - app/b.tf 2 broken"]),
            [
                "only for app/main.tf: error: failed",
                "only for the repository: app/b.tf:1:1: r: m",
                "only for the repository: app/b.tf:2:1: error: broken",
            ]
        );
    }
}
