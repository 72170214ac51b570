//! Asks a real provider, through Terraform and without a network, and keeps its answers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::list::{Provider, Release, Source};
use super::packages;
use crate::data::sources::{Sources, read_text};

pub(super) struct Program<'a> {
    provider: &'a Provider,
    release: &'a Release,
    cache: &'a Path,
}

impl<'a> Program<'a> {
    pub(super) fn new(provider: &'a Provider, release: &'a Release, cache: &'a Path) -> Self {
        Self { provider, release, cache }
    }

    /// What `terraform providers schema -json` prints.
    pub(super) fn schema(&self) -> Result<String> {
        self.answer("schema.json", &["providers", "schema", "-json"], &[])
    }

    /// What `terraform validate -json` prints for a module with `files`, each of which is named
    /// by its number. `key` tells these files from those of other calls.
    pub(super) fn validate(&self, key: &str, files: &[Value]) -> Result<String> {
        self.answer(&format!("validate-{key}.json"), &["validate", "-json"], files)
    }

    fn answer(&self, file_name: &str, args: &[&str], files: &[Value]) -> Result<String> {
        let folder = self.folder("answers");
        let path = folder.join(file_name);
        if !path.exists() {
            eprintln!("running {} {}: {}", self.provider.name(), self.release.version, args[0]);
            let module = tempfile::tempdir()?;
            for (index, file) in files.iter().enumerate() {
                fs::write(module.path().join(format!("{index}.tf.json")), file.to_string())?;
            }
            // `validate` fails on the samples' made-up values, and still gives its report.
            let run = self.terraform(module.path())?.args(args).output();
            let run = run.context("cannot run `unshare`")?;
            ensure!(run.stdout.starts_with(b"{"), "{}", String::from_utf8_lossy(&run.stderr));
            fs::create_dir_all(folder)?;
            fs::write(&path, run.stdout)?;
        }
        read_text(&path)
    }

    /// Makes `module` use the provider, and returns the command that runs Terraform there.
    fn terraform(&self, module: &Path) -> Result<Command> {
        let Provider { address, .. } = self.provider;
        let (name, version) = (self.provider.name(), &self.release.version);
        let prefix = self.folder("conda");
        let (terraform, config) = if self.release.source == Source::Builtin {
            (packages::conda(self.provider, name, version, &prefix)?, String::new())
        } else {
            let package = format!("terraform-provider-{name}");
            let program = packages::conda(self.provider, &package, version, &prefix)?;
            let folder = json!(program.parent());
            // An override needs no `terraform init`, and no particular layout of folders.
            let config = format!(
                "provider_installation {{\n dev_overrides {{\n \"{address}\" = {folder}\n }}\n}}\n"
            );
            (Sources { cache: self.cache.into() }.terraform()?, config)
        };
        let required =
            json!({ "terraform": { "required_providers": { name: { "source": address } } } });
        fs::write(module.join("versions.tf.json"), required.to_string())?;
        fs::write(module.join("cli.tfrc"), config)?;

        let mut command = Command::new("unshare");
        command
            .args(["--net", "--map-root-user"])
            .arg(terraform)
            .current_dir(module)
            .env("TF_CLI_CONFIG_FILE", "cli.tfrc")
            .env("CHECKPOINT_DISABLE", "1")
            .env("AWS_EC2_METADATA_DISABLED", "true");
        Ok(command)
    }

    fn folder(&self, parent: &str) -> PathBuf {
        self.cache.join(parent).join(format!("{}-{}", self.provider.name(), self.release.version))
    }
}
