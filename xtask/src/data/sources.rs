//! The makers' material that the rule data comes from, at pinned versions.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

/// A package and the version in use.
#[derive(Clone, Copy)]
pub(crate) struct Pin {
    pub name: &'static str,
    pub version: &'static str,
}

const fn pin(name: &'static str, version: &'static str) -> Pin {
    Pin { name, version }
}

pub(crate) const PROVIDERS: [Pin; 3] =
    [pin("aws", "6.46.0"), pin("google", "7.33.0"), pin("azurerm", "4.74.0")];
const TERRAFORM: Pin = pin("terraform", "1.15.5");
pub(crate) const BOTOCORE: Pin = pin("botocore", "1.45.8");
pub(crate) const CFN_LINT: Pin = pin("cfn-lint", "1.64.0");
pub(crate) const GOOGLE_DISCOVERY: Pin = pin("google-api-python-client", "2.204.1");

/// Installs packages into a folder, each on its first use.
pub(crate) struct Sources {
    pub cache: PathBuf,
}

impl Sources {
    /// The `terraform` program.
    pub(crate) fn terraform(&self) -> Result<PathBuf> {
        let prefix = self.conda(TERRAFORM.name, TERRAFORM.version)?;
        Ok(prefix.join("bin/terraform"))
    }

    /// A folder for `terraform init -plugin-dir` that holds `provider`.
    pub(crate) fn plugin_dir(&self, provider: Pin) -> Result<PathBuf> {
        let package = format!("terraform-provider-{}", provider.name);
        Ok(self.conda(&package, provider.version)?.join("plugins"))
    }

    /// The program of `provider`, wherever its package puts that.
    pub(crate) fn provider_program(&self, provider: Pin) -> Result<PathBuf> {
        let package = format!("terraform-provider-{}", provider.name);
        let prefix = self.conda(&package, provider.version)?;
        let mut files = ignore::WalkBuilder::new(&prefix).standard_filters(false).build().flatten();
        let program =
            files.find(|it| it.file_name().to_string_lossy().starts_with(&format!("{package}_v")));
        Ok(program.with_context(|| format!("no provider in {}", prefix.display()))?.into_path())
    }

    /// The folder that a PyPI package is unpacked in. Only its data files are read.
    pub(crate) fn python(&self, Pin { name, version }: Pin) -> Result<PathBuf> {
        self.install(name, version, |folder| {
            let mut pip = Command::new("python3");
            pip.args(["-m", "pip", "install", "--no-deps", "--no-compile"])
                .args(["--only-binary=:all:", "--upgrade", "--target"])
                .arg(folder)
                .arg(format!("{name}=={version}"));
            pip
        })
    }

    fn conda(&self, name: &str, version: &str) -> Result<PathBuf> {
        self.install(name, version, |folder| {
            let mut micromamba = Command::new("micromamba");
            micromamba
                .args(["create", "--yes", "--no-deps", "-c", "conda-forge", "-p"])
                .arg(folder)
                .arg(format!("{name}={version}"));
            micromamba
        })
    }

    fn install(
        &self,
        name: &str,
        version: &str,
        installer: impl FnOnce(&Path) -> Command,
    ) -> Result<PathBuf> {
        let folder = self.cache.join(format!("{name}-{version}"));
        // The folder alone could be left from an interrupted download.
        let marker = folder.join(".installed");
        if !marker.exists() {
            eprintln!("installing {name} {version}");
            output(&mut installer(&folder))?;
            std::fs::write(marker, "")?;
        }
        Ok(folder)
    }
}

/// Runs a command that must succeed, and returns its standard output.
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?)
        .with_context(|| format!("cannot parse {}", path.display()))
}
