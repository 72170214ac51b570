//! Recovers a schema from the TypeScript bindings that CDK for Terraform generated from it.
//!
//! They have every name, but lose some things. Where they do, the result takes more than the
//! provider would; `cargo xtask schemas --compare` checks that.

mod build;
mod scan;
#[cfg(test)]
mod tests;

use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use schema::store::record::Types;

use super::list::Provider;
use super::packages::check_licence;

/// Reads the npm archive of the bindings for `release`.
pub(super) fn read(archive: &Path, provider: &Provider, release: &str) -> Result<Types> {
    let mut tar = Command::new("tar")
        .arg("-xzOf")
        .arg(archive)
        .args(["--wildcards", "package/package.json", "package/lib/*.js", "package/lib/*.d.ts"])
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run `tar`")?;
    let stream = tar.stdout.take().context("`tar` has no output")?;
    let package = scan::scan(BufReader::with_capacity(1 << 16, stream));
    let status = tar.wait()?;
    let package = package?;
    ensure!(status.success(), "`tar` cannot unpack it");
    ensure!(package.release == release, "it is of release {}, not {release}", package.release);
    check_licence(provider, &package.licence)?;
    build::types(&package, provider.name())
}
