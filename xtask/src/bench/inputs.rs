//! The folders that the benchmark runs in, each made when a row first needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use tempfile::TempDir;

use super::Args;
use super::generate::{self, Files, Generated};
use crate::corpus::fixes::copy_repository;
use crate::corpus::{ALL_RULES, commit_all, is_module_file};

/// Turns on the rules that no flag does, except those that ask a cloud.
const OPT_IN_RULES: &str = r#"
rule "terraform_format" { enabled = true }
rule "aws_ephemeral_resources" { enabled = true }
rule "aws_iam_policy_attachment_exclusive_attachment" { enabled = true }
rule "aws_iam_policy_document_gov_friendly_arns" { enabled = true }
rule "aws_iam_policy_gov_friendly_arns" { enabled = true }
rule "aws_iam_role_deprecated_policy_attributes" { enabled = true }
rule "aws_iam_role_policy_gov_friendly_arns" { enabled = true }
rule "aws_security_group_inline_rules" { enabled = true }
rule "aws_security_group_rule_deprecated" { enabled = true }
rule "aws_write_only_arguments" { enabled = true }
rule "aws_provider_missing_default_tags" {
  enabled = true
  tags    = ["Owner"]
}
rule "aws_resource_missing_tags" {
  enabled = true
  tags    = ["Owner"]
}
rule "azurerm_resource_missing_tags" {
  enabled = true
  tags    = ["Owner"]
}
"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    /// The repositories that the user named.
    Corpus,
    /// The folder that holds them, and no other folder.
    WholeCorpus,
    /// The one of them that has this name.
    Repository(&'static str),
    /// One folder with this many copies of their Terraform files.
    Copies(usize),
    /// A copy of each with one commit, after which every `n`th Terraform file has changed.
    Committed(usize),
    /// Their module with the most text.
    LargestModule,
    /// A copy of the module that the user named.
    Module,
    /// The same, after `terraform init`.
    InitializedModule,
    /// A root that calls a copy of that module this many times.
    CalledModule(usize),
    Generated(Generated, usize),
}

impl Input {
    pub(super) fn is_generated(self) -> bool {
        matches!(self, Self::Generated(..) | Self::CalledModule(_))
    }
}

pub(super) struct Inputs<'a> {
    args: &'a Args,
    scratch: TempDir,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(args: &'a Args) -> Result<Self> {
        Ok(Self { args, scratch: TempDir::new()? })
    }

    /// The flag for a config with all 20 of tflint's own rules.
    pub(super) fn all_rules_flag(&self) -> Result<String> {
        self.config_flag("all.hcl", ALL_RULES)
    }

    /// The same, with the rules that `--strict`, `--security` and the rulesets leave off.
    pub(super) fn every_rule_flag(&self) -> Result<String> {
        self.config_flag("every.hcl", &[ALL_RULES, OPT_IN_RULES].concat())
    }

    fn config_flag(&self, name: &str, text: &str) -> Result<String> {
        let config = self.scratch.path().join(name);
        write(&config, text.as_bytes())?;
        Ok(format!("--config={}", config.display()))
    }

    /// Whether the arguments give what `input` is made from.
    pub(super) fn has(&self, input: Input) -> bool {
        match input {
            Input::Corpus | Input::Copies(_) | Input::Committed(_) | Input::LargestModule => {
                !self.args.folders.is_empty()
            }
            Input::WholeCorpus => folder_of_just(&self.args.folders).is_some(),
            Input::Repository(name) => self.repository(name).is_some(),
            Input::Module | Input::CalledModule(_) => self.args.module.is_some(),
            Input::InitializedModule => self.args.providers.is_some(),
            Input::Generated(..) => true,
        }
    }

    pub(super) fn folders(&self, input: Input) -> Result<Vec<PathBuf>> {
        let name = format!("{input:?}").replace(|c: char| !c.is_alphanumeric(), "-");
        let folder = self.scratch.path().join(name);
        match input {
            Input::Corpus => return Ok(self.args.folders.clone()),
            Input::WholeCorpus => return Ok(Vec::from_iter(folder_of_just(&self.args.folders))),
            Input::Repository(name) => return Ok(Vec::from_iter(self.repository(name).cloned())),
            Input::LargestModule => return Ok(vec![largest_module(&self.args.folders)?]),
            Input::Committed(step) => return self.committed_copies(&folder, step),
            _ if folder.exists() => {}
            Input::Copies(count) => self.write_copies(&folder, count)?,
            Input::Module => self.copy_module(&folder)?,
            Input::InitializedModule => {
                self.copy_module(&folder)?;
                self.initialize(&folder)?;
            }
            Input::CalledModule(count) => {
                self.copy_module(&folder.join("vpc"))?;
                write_repository(&folder, generate::vpc_calls(count))?;
            }
            Input::Generated(generated, size) => write_repository(&folder, generated.files(size))?,
        }
        Ok(vec![folder])
    }

    fn repository(&self, name: &str) -> Option<&PathBuf> {
        self.args.folders.iter().find(|folder| folder.ends_with(name))
    }

    fn write_copies(&self, root: &Path, count: usize) -> Result<()> {
        let folders = &self.args.folders;
        for (index, folder) in folders.iter().cycle().take(count * folders.len()).enumerate() {
            for file in terraform_files(folder) {
                let copy = root.join(index.to_string()).join(file.strip_prefix(folder)?);
                write(&copy, &fs::read(&file)?)?;
            }
        }
        Ok(())
    }

    fn committed_copies(&self, root: &Path, step: usize) -> Result<Vec<PathBuf>> {
        let copy = |(index, folder): (usize, &PathBuf)| {
            let copy = root.join(index.to_string());
            if !copy.exists() {
                copy_repository(&folder.canonicalize()?, &copy)?;
                commit_all(&copy)?;
                for file in terraform_files(&copy).step_by(step) {
                    write(&file, &[fs::read(&file)?, b"\n".into()].concat())?;
                }
            }
            Ok(copy)
        };
        self.args.folders.iter().enumerate().map(copy).collect()
    }

    fn copy_module(&self, copy: &Path) -> Result<()> {
        for entry in fs::read_dir(self.args.module.as_ref().context("--module is not given")?)? {
            let entry = entry?;
            if is_module_file(&entry.file_name()) {
                write(&copy.join(entry.file_name()), &fs::read(entry.path())?)?;
            }
        }
        ensure!(copy.exists(), "--module names a folder with no Terraform file");
        Ok(())
    }

    fn initialize(&self, module: &Path) -> Result<()> {
        let providers = self.args.providers.as_ref().context("--providers is not given")?;
        let mut init = Command::new("terraform");
        init.args(["init", "-backend=false", "-plugin-dir"]).arg(providers.canonicalize()?);
        init.current_dir(module).env("CHECKPOINT_DISABLE", "1").stdout(Stdio::null());
        ensure!(init.status()?.success(), "terraform init failed");
        Ok(())
    }
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs::write(path, content)?)
}

/// It is a repository of its own, so that rlint does not search the other inputs.
fn write_repository(folder: &Path, files: Files) -> Result<()> {
    fs::create_dir_all(folder.join(".git"))?;
    files.into_iter().try_for_each(|(path, text)| write(&folder.join(path), text.as_bytes()))
}

/// The folder whose subfolders are exactly `folders`.
fn folder_of_just(folders: &[PathBuf]) -> Option<PathBuf> {
    let given: BTreeSet<_> =
        folders.iter().map(|it| it.canonicalize().ok()).collect::<Option<_>>()?;
    let parent = given.first()?.parent()?;
    let entries = fs::read_dir(parent).ok()?.flatten().map(|entry| entry.path());
    let held: BTreeSet<_> = entries.filter(|path| path.is_dir()).collect();
    (held == given).then(|| parent.to_owned())
}

fn terraform_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkBuilder::new(folder).git_ignore(false).build().flatten();
    entries.filter(|entry| is_module_file(entry.file_name())).map(ignore::DirEntry::into_path)
}

fn largest_module(folders: &[PathBuf]) -> Result<PathBuf> {
    let mut sizes = BTreeMap::<PathBuf, u64>::new();
    for file in folders.iter().flat_map(|folder| terraform_files(folder)) {
        *sizes.entry(file.with_file_name("")).or_default() += file.metadata()?.len();
    }
    let (largest, _) =
        sizes.into_iter().max_by_key(|&(_, size)| size).context("the folders hold no module")?;
    Ok(largest)
}

#[test]
fn the_whole_corpus_is_a_folder_with_no_other_repository() {
    let root = TempDir::new().unwrap();
    let folders = ["a", "b"].map(|name| root.path().join(name));
    for folder in &folders {
        fs::create_dir(folder).unwrap();
    }
    assert_eq!(folder_of_just(&folders), root.path().canonicalize().ok());
    assert_eq!(folder_of_just(&folders[..1]), None);
    assert_eq!(folder_of_just(&[]), None);
}
