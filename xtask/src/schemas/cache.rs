//! Reads the schema of one release from its source, and keeps it for later runs.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use schema::store::record::Types;

use super::list::{Provider, Release, Source};
use super::program::Program;
use super::{bindings, document, packages, replacements, warnings};

pub(super) struct Cache {
    pub folder: PathBuf,
}

impl Cache {
    /// The types of a release that has a program or bindings.
    pub(super) fn types(&self, provider: &Provider, release: &Release) -> Result<Types> {
        if release.source.is_program() {
            return Ok(self.document(provider, release)?.types);
        }
        let path =
            self.folder.join(format!("bindings/{}-{}.bin", provider.name(), release.version));
        if !path.exists() {
            eprintln!("reading the bindings of {} {}", provider.name(), release.version);
            let archive = match &release.source {
                Source::Npm(package) => packages::npm(provider, package, &self.folder)?,
                Source::Pypi(package) => packages::pypi(provider, package, &self.folder)?,
                _ => bail!("release {} has no package", release.version),
            };
            let types = bindings::read(&archive, provider, &release.version)
                .with_context(|| archive.display().to_string())?;
            fs::create_dir_all(self.folder.join("bindings"))?;
            fs::write(&path, postcard::to_allocvec(&types)?)?;
        }
        postcard::from_bytes(&fs::read(&path)?)
            .with_context(|| format!("delete {}", path.display()))
    }

    /// The types of a release that has a program, with the replacements that it names.
    pub(super) fn types_with_replacements(
        &self,
        provider: &Provider,
        release: &Release,
    ) -> Result<Types> {
        let mut document = self.document(provider, release)?;
        warnings::add_messages(&mut document, &Program::new(provider, release, &self.folder))?;
        replacements::add(&mut document);
        Ok(document.types)
    }

    fn document(&self, provider: &Provider, release: &Release) -> Result<document::Document> {
        let json = Program::new(provider, release, &self.folder).schema()?;
        document::read(&json, provider.name())
            .with_context(|| format!("release {}", release.version))
    }
}
