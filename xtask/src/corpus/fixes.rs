//! After `--fix --unsafe-fixes`, `--strict` must report no error that it did not report before.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use ignore::WalkBuilder;
use rayon::prelude::*;
use regex::Regex;
use tempfile::TempDir;

use super::report::{Entry, Report, surplus};
use super::{Args, Linter};

/// A run without `--strict` reads less of the repository, so it may delete more.
const FIX_FLAGS: [&[&str]; 2] =
    [&["--fix", "--unsafe-fixes"], &["--fix", "--unsafe-fixes", "--strict"]];

pub(crate) fn run(args: Args) -> Result<()> {
    let linters = Linter::all(args.rlint)?;
    let trials: Vec<_> =
        linters.iter().flat_map(|linter| FIX_FLAGS.map(|flags| (linter, flags))).collect();
    let mut total = 0;
    for repository in &args.folders {
        let outcomes = trials.par_iter().map(|(linter, flags)| fix_copy(repository, linter, flags));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        for ((linter, flags), Outcome { fixed, new_errors }) in trials.iter().zip(outcomes) {
            println!(
                "{}, {}, {}: {fixed} findings fixed, {} new errors",
                repository.display(),
                linter.name,
                flags.join(" "),
                new_errors.len()
            );
            for error in &new_errors {
                println!("  {error}");
            }
            total += new_errors.len();
        }
    }
    ensure!(total == 0, "the fixes brought {total} new errors");
    Ok(())
}

struct Outcome {
    fixed: usize,
    new_errors: Vec<String>,
}

fn fix_copy(repository: &Path, linter: &Linter, flags: &[&str]) -> Result<Outcome> {
    let scratch = TempDir::new()?;
    let copy = scratch.path().join("repository");
    copy_repository(&repository.canonicalize()?, &copy)?;
    let before = linter.baseline(&copy)?;
    let fixing = linter.lint(&copy, Path::new("."), flags)?;
    let after = linter.lint(&copy, Path::new("."), &["--strict"])?;
    Ok(Outcome {
        fixed: fixing.entries.iter().filter(|entry| entry.fixed).count(),
        new_errors: new_errors(&before, &after),
    })
}

/// No link leads out of the copy, so no fix can reach the original. `.git` is left empty.
pub(crate) fn copy_repository(original: &Path, copy: &Path) -> Result<()> {
    let mut walk = WalkBuilder::new(original);
    walk.standard_filters(false);
    walk.filter_entry(|entry| !entry.path().parent().is_some_and(|it| it.ends_with(".git")));
    for entry in walk.build() {
        let entry = entry?;
        let (from, to) = (entry.path(), copy.join(entry.path().strip_prefix(original)?));
        if entry.path_is_symlink() {
            if let Ok(target) = from.canonicalize()
                && let Ok(inside) = target.strip_prefix(original)
            {
                link(&copy.join(inside), &to)?;
            }
        } else if from.is_dir() {
            fs::create_dir_all(to)?;
        } else if from.is_file() {
            // Not `fs::copy`, which would keep a file read-only.
            fs::write(to, fs::read(from)?)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn link(target: &Path, name: &Path) -> Result<()> {
    Ok(std::os::unix::fs::symlink(target, name)?)
}

#[cfg(not(unix))]
fn link(_target: &Path, name: &Path) -> Result<()> {
    anyhow::bail!("cannot copy the link {} on this system", name.display())
}

/// Fixes move lines, so only the rule, the file and the message are compared.
fn new_errors(before: &Report, after: &Report) -> Vec<String> {
    static LINE_IN_MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\.(?:tf|tofu|tfvars|hcl|json):|\bline )\d+(?:[:,-]\d+)*").expect("is valid")
    });
    let [before, after]: [Vec<&Entry>; 2] =
        [before, after].map(|report| report.entries.iter().filter(|it| it.is_error()).collect());
    let new = surplus(&after, &before, |entry| {
        (entry.rule_name(), entry.file(), LINE_IN_MESSAGE.replace_all(&entry.message, "$1"))
    });
    new.iter().map(ToString::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::super::report::example;
    use super::*;

    #[test]
    fn a_moved_error_and_a_new_warning_pass() {
        let before = example(&["r error a.tf 9 also at b.tf:7:1", "r error a.tf 12 gone"]);
        let after = example(&["r error a.tf 3 also at b.tf:2:1", "w warning a.tf 1 m"]);
        assert_eq!(new_errors(&before, &after), [""; 0]);
    }

    #[test]
    fn one_more_of_an_error_is_new_and_so_is_an_error_of_the_run() {
        let before = example(&["r error a.tf 1 m"]);
        let after = example(&[
            "r error b.tf 1 m",
            "r error a.tf 1 m",
            "r error a.tf 2 m",
            "- - - - failed",
        ]);
        assert_eq!(
            new_errors(&before, &after),
            ["b.tf:1:1: r: m", "a.tf:2:1: r: m", "error: failed"]
        );
    }

    #[cfg(unix)]
    #[test]
    fn no_link_of_a_copy_leads_to_the_original() {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let (original, copy) = (root.join("original"), root.join("copy"));
        fs::create_dir(&original).unwrap();
        for (name, target) in [("in.tf", original.join("a.tf")), ("out.tf", root.join("b.tf"))] {
            fs::write(&target, "").unwrap();
            link(&target, &original.join(name)).unwrap();
        }
        copy_repository(&original, &copy).unwrap();
        assert_eq!(copy.join("in.tf").canonicalize().unwrap(), copy.join("a.tf"));
        assert!(!copy.join("out.tf").exists());
    }
}
