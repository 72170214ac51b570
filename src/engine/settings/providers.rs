//! Tells the schema rules which providers to check, and gives them the schemas of
//! `--provider-schema` and of third-party plugins.

use std::path::Path;
use std::sync::Arc;

use diagnostic::Error;
use files::{FileSystem, path_text};
use rlint_sdk::schema::{BlockSchema, TypeKind};
use rules::{Entry, Preset, Registry};
use schema::{OTHER_PROVIDERS, Provider, Reach, Ruleset, Schemas, Scope, Source, Upgrade};

use crate::config::{Flags, read_stream};
use crate::plugin::Plugin;

/// One document holds the schemas of all the providers of a module.
const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// What the flags say about providers. In both lists, the last flag comes first.
pub(super) struct Providers {
    of_files: Vec<Arc<Provider>>,
    upgrades: Vec<Upgrade>,
}

impl Providers {
    /// The files of `--provider-schema` are relative to `folder`.
    pub(super) fn read(
        file_system: &FileSystem,
        flags: &Flags,
        registry: &Registry,
        folder: &Path,
    ) -> Result<Self, Error> {
        let mut of_files = Vec::new();
        for file in flags.provider_schemas.iter().rev() {
            let name = path_text(file);
            let text = read_stream(file_system, &folder.join(file), MAX_DOCUMENT_BYTES)
                .map_err(|error| Error::io("read", file, &error))?;
            let providers = schema::read_document(&name, &text).map_err(|reason| {
                Error::new(format!(
                    "{name} is not what `terraform providers schema -json` prints: {reason}"
                ))
            })?;
            of_files.extend(providers.into_iter().map(Arc::new));
        }
        // A provider that is named does not follow another.
        let mut upgrades: Vec<_> = flags.upgrades.iter().rev().copied().collect();
        for upgrade in flags.upgrades.iter().rev() {
            upgrades.extend(upgrade.companions(registry.schema_ruleset_of(upgrade.address)));
        }
        Ok(Self { of_files, upgrades })
    }

    /// What the `running` rules check.
    pub(super) fn select<'p>(
        &self,
        registry: &Registry,
        running: &[&Entry],
        is_strict: bool,
        third_party: impl Iterator<Item = &'p Arc<Plugin>>,
    ) -> Schemas {
        let rules_of = |name: &'static str| {
            let rules = running.iter().map(|entry| &entry.rule);
            rules.filter(move |rule| rule.schema_ruleset.is_some_and(|it| it.name == name))
        };
        let reach = |ruleset: &Ruleset| {
            let mut upgraded =
                self.upgrades.iter().map(|it| registry.schema_ruleset_of(it.address));
            let has_named = upgraded.any(|it| it.name == ruleset.name)
                || (ruleset.name == OTHER_PROVIDERS.name && !self.of_files.is_empty());
            if rules_of(ruleset.name).next().is_none() {
                Reach::None
            } else if has_named && !is_strict {
                Reach::Named
            } else {
                Reach::All
            }
        };
        let mut given = self.of_files.clone();
        if reach(&OTHER_PROVIDERS) == Reach::All {
            given.extend(third_party.filter_map(served).map(Arc::new));
        }
        Schemas::new(Scope {
            rulesets: registry.schema_rulesets().into_iter().map(|it| (it, reach(it))).collect(),
            given,
            upgrades: self.upgrades.clone(),
            validates: rules_of(OTHER_PROVIDERS.name).any(|it| it.preset != Preset::ProviderSchema),
            notes_gaps: is_strict || !self.upgrades.is_empty(),
        })
    }
}

fn served(plugin: &Arc<Plugin>) -> Option<Provider> {
    let info = plugin.manifest().schema.as_ref()?;
    let origin = format!("{} {}", info.source, info.version);
    Some(Provider::given(&info.source, origin, plugin.clone()))
}

impl Source for Plugin {
    fn type_names(&self, kind: TypeKind) -> Result<Vec<String>, String> {
        self.schema_types(kind).map_err(|error| error.to_string())
    }

    fn schema(&self, kind: TypeKind, name: &str) -> Result<Option<BlockSchema>, String> {
        self.schema(kind, name).map_err(|error| error.to_string())
    }
}
