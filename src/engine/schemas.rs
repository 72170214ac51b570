//! Gives the schema rules their providers: those of `--provider-schema`, and those that the
//! official rulesets serve.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rlint_sdk::schema::{BlockSchema, TypeKind};
use rules::Place;
use rules::schema::{self, Provider, Schemas, Source};
use rustc_hash::FxHashMap;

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

/// Drops the findings about a value that one of a ruleset's own rules has refused.
pub fn drop_repeats(found: &mut Vec<rules::Finding>, from_plugins: &[query::Finding]) {
    let refusals = from_plugins.iter().filter(|finding| finding.severity == Severity::Error);
    let mut refused: Vec<_> =
        refusals.map(|it| (it.location.file.name(), it.location.span)).collect();
    // With only the outermost of nested spans, an overlap can only be with a neighbour.
    refused.sort_unstable_by_key(|&(file, span)| (file, span.start, Reverse(span.end)));
    refused.dedup_by(|inner, outer| inner.0 == outer.0 && outer.1.contains(inner.1));
    found.retain(|finding| match finding.place {
        Place::At(at) if finding.rule.name.ends_with("_invalid_value") => {
            let place = (at.file.name(), at.span.start);
            let next = refused.partition_point(|&(file, span)| (file, span.start) < place);
            let mut neighbours = refused[next.saturating_sub(1)..].iter().take(2);
            !neighbours.any(|&(file, span)| {
                file == at.file.name() && (span.contains(at.span) || at.span.contains(span))
            })
        }
        _ => true,
    });
}
