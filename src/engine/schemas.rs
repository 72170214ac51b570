//! Gives the schema rules their providers: those of `--provider-schema`, and those that the
//! official rulesets serve.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rlint_sdk::schema::{BlockSchema, TypeKind};
use rules::schema::{self, Provider, Schemas, Source};
use rustc_hash::FxHashMap;

use super::{Engine, Job};
use crate::config::read_stream;
use crate::plugin::{Configured, Plugin};
use crate::report::{Error, Severity};

/// One document holds the schemas of all the providers of a module.
const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// The providers of one run, which all its profiles share so that a type is decoded once.
pub struct Providers {
    custom: Vec<Arc<Provider>>,
    by_ruleset: FxHashMap<String, Arc<Provider>>,
}

impl Providers {
    /// Reads the `files` of `--provider-schema`, which are relative to `folder`.
    pub fn read(files: &[PathBuf], folder: &Path) -> Result<Self, Error> {
        let mut custom = Vec::new();
        for file in files.iter().rev() {
            let name = file.to_string_lossy();
            let text = read_stream(&folder.join(file), MAX_DOCUMENT_BYTES)
                .map_err(|error| Error::io("read", file, &error))?;
            let providers = schema::read_document(&name, &text).map_err(|reason| {
                Error::new(format!(
                    "{name} is not what `terraform providers schema -json` prints: {reason}"
                ))
            })?;
            custom.extend(providers.into_iter().map(Arc::new));
        }
        Ok(Self { custom, by_ruleset: FxHashMap::default() })
    }

    /// The providers for a profile that has `plugins` and runs `rules`.
    pub fn select(&mut self, plugins: &[Configured], rules: &[rules::Configured]) -> Schemas {
        let mut providers = self.custom.clone();
        for plugin in plugins.iter().map(Configured::plugin) {
            let name = plugin.name();
            let is_needed = rules.iter().any(|it| it.rule.ruleset() == name);
            if let Some(info) = plugin.manifest().schema.as_ref().filter(|_| is_needed) {
                let new = || Arc::new(Provider::of_ruleset(name, info, plugin.clone()));
                let shared = self.by_ruleset.entry(name.into()).or_insert_with(new);
                providers.push(shared.clone());
            }
        }
        Schemas(providers)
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

impl Engine {
    /// Exempts each module that a caller among `jobs` holds to another version of a provider.
    pub(super) fn exempt_pinned_modules(&self, jobs: &mut [Job]) {
        if jobs.len() < 2 || jobs.iter().all(|job| job.profile.schemas.0.is_empty()) {
            return;
        }
        let found = self.workers.map(jobs, |job| {
            let (folder, sources) = (&job.module.folder, self.sources(job));
            let module = sources.listed_module(&folder.path, &folder.files);
            job.profile.schemas.exemptions(&module, sources)
        });
        let mut by_folder = FxHashMap::<_, Vec<_>>::default();
        for (folder, rule) in found.into_iter().flatten() {
            let folder = self.start.absolute(&folder);
            by_folder.entry(folder).or_default().push(rule.name);
        }
        for job in jobs {
            let folder = self.start.absolute(&job.module.folder.path);
            job.exempt_from = by_folder.remove(&folder).unwrap_or_default();
        }
    }
}

/// Whether `finding` is about a value that one of a ruleset's own rules has refused.
pub fn repeats(finding: &rules::Finding, from_plugins: &[query::Finding]) -> bool {
    let rules::Place::At(at) = finding.place else {
        return false;
    };
    let overlaps = |other: &query::Finding| {
        let (file, span) = (other.location.file, other.location.span);
        other.severity == Severity::Error
            && file.name() == at.file.name()
            && (span.contains(at.span) || at.span.contains(span))
    };
    finding.rule.name.ends_with("_invalid_value") && from_plugins.iter().any(overlaps)
}
