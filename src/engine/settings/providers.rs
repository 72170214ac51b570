//! Gives the schema rules their providers: those of `--provider-schema`, and those that the
//! official rulesets serve.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use diagnostic::Error;
use files::FileSystem;
use rlint_sdk::schema::{BlockSchema, TypeKind};
use rustc_hash::FxHashMap;
use schema::{Provider, Schemas, Source};

use crate::config::read_stream;
use crate::plugin::Plugin;

/// One document holds the schemas of all the providers of a module.
const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// The providers of one run, which all its profiles share so that a type is decoded once.
pub(super) struct Providers {
    custom: Vec<Arc<Provider>>,
    by_ruleset: Mutex<FxHashMap<String, Arc<Provider>>>,
}

impl Providers {
    /// Reads the `files` of `--provider-schema`, which are relative to `folder`.
    pub(super) fn read(
        file_system: &FileSystem,
        files: &[PathBuf],
        folder: &Path,
    ) -> Result<Self, Error> {
        let mut custom = Vec::new();
        for file in files.iter().rev() {
            let name = file.to_string_lossy();
            let text = read_stream(file_system, &folder.join(file), MAX_DOCUMENT_BYTES)
                .map_err(|error| Error::io("read", file, &error))?;
            let providers = schema::read_document(&name, &text).map_err(|reason| {
                Error::new(format!(
                    "{name} is not what `terraform providers schema -json` prints: {reason}"
                ))
            })?;
            custom.extend(providers.into_iter().map(Arc::new));
        }
        Ok(Self { custom, by_ruleset: Mutex::default() })
    }

    /// Those providers, and the ones that `plugins` serve.
    pub(super) fn select<'p>(&self, plugins: impl Iterator<Item = &'p Arc<Plugin>>) -> Schemas {
        let mut providers = self.custom.clone();
        let mut by_ruleset = self.by_ruleset.lock().unwrap_or_else(PoisonError::into_inner);
        for plugin in plugins {
            if let Some(info) = &plugin.manifest().schema {
                let new = || Arc::new(Provider::of_ruleset(plugin.name(), info, plugin.clone()));
                providers
                    .push(Arc::clone(by_ruleset.entry(plugin.name().into()).or_insert_with(new)));
            }
        }
        Schemas::new(providers)
    }
}

impl Source for Plugin {
    fn type_names(&self, kind: TypeKind) -> Result<Vec<String>, String> {
        self.schema_types(kind).map_err(|error| error.to_string())
    }

    fn schema(&self, kind: TypeKind, name: &str) -> Result<Option<BlockSchema>, String> {
        self.schema(kind, name).map_err(|error| error.to_string())
    }
}
