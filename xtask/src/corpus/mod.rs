//! Checks of the built program on real repositories.

pub(crate) mod coverage;
pub(crate) mod fixes;
pub(crate) mod go_plugins;
pub(crate) mod only_new;
pub(crate) mod paths;
mod report;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use report::Report;

/// The variable and the value that raise rlint's limits on findings out of reach.
pub(crate) const ALL_FINDINGS: (&str, &str) = ("RLINT_MAX_FINDINGS", "10000000");

pub(crate) const ALL_RULES: &str = r#"
plugin "terraform" {
  enabled = true
  preset  = "all"
}
rule "terraform_module_shallow_clone" { enabled = true }
"#;

const RULESETS: &str = r#"
plugin "aws" { enabled = true }
plugin "google" { enabled = true }
plugin "azurerm" { enabled = true }
rule "aws_resource_missing_tags" {
  enabled = true
  tags    = ["Owner", "Name", "environment"]
}
"#;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Repositories to check
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Run this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
}

pub(crate) fn is_module_file(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let extensions = [".tf", ".tf.json", ".tofu", ".tofu.json"];
    !name.starts_with('.') && extensions.iter().any(|extension| name.ends_with(extension))
}

/// Makes a [copy](fixes::copy_repository) a repository of one commit, with its objects packed.
pub(crate) fn commit_all(copy: &Path) -> Result<()> {
    let settings = ["user.name=xtask", "user.email=xtask@example.com", "gc.auto=0"];
    if copy.join(".git").is_file() {
        fs::remove_file(copy.join(".git"))?;
    }
    for step in ["init -q", "add --all", "commit -q -m first", "repack -a -d -q"] {
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(step.split(' '));
        git.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
        let output = git.current_dir(copy).output().context("cannot run git")?;
        ensure!(output.status.success(), "git {step}: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(())
}

/// rlint with one choice of rules.
struct Linter {
    name: &'static str,
    program: PathBuf,
    /// Holds the `.tflint.hcl` that replaces the repository's own configs.
    config_folder: Option<TempDir>,
}

impl Linter {
    fn all(program: Option<PathBuf>) -> Result<[Self; 3]> {
        let program = crate::rlint_program(program)?;
        let with_config = |name, config: &str| -> Result<Self> {
            let folder = TempDir::new()?;
            fs::write(folder.path().join(".tflint.hcl"), config)?;
            Ok(Self { name, program: program.clone(), config_folder: Some(folder) })
        };
        Ok([
            with_config("no ruleset", ALL_RULES)?,
            with_config("three rulesets", &[ALL_RULES, RULESETS].concat())?,
            Self { name: "its own configs", program, config_folder: None },
        ])
    }

    /// Lints `path`, which is relative to `repository`, from the top of that.
    fn lint(&self, repository: &Path, path: &Path, flags: &[&str]) -> Result<Report> {
        let mut command = Command::new(&self.program);
        command.args(["--format=json", "--no-deep-check"]).args(flags);
        if let Some(folder) = &self.config_folder {
            command.arg("--config").arg(folder.path().join(".tflint.hcl"));
        }
        command.arg("--").arg(path).current_dir(repository);
        command.env_remove("TFLINT_CONFIG_FILE").envs([ALL_FINDINGS]);
        let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
        let failure = || format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        ensure!(matches!(output.status.code(), Some(0..=2)), "{}: {}", output.status, failure());
        Report::parse(&output.stdout).with_context(failure)
    }

    /// A `--strict` run on everything, which later runs are compared with.
    fn baseline(&self, repository: &Path) -> Result<Report> {
        let report = self.lint(repository, Path::new("."), &["--strict"])?;
        // Two runs that both refuse the config would agree. A repository's own may be broken.
        if self.config_folder.is_some()
            && !report.entries.iter().any(report::Entry::is_finding)
            && let Some(error) = report.entries.first()
        {
            anyhow::bail!("{} gives only errors: {error}", repository.display());
        }
        Ok(report)
    }
}
