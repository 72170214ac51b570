//! The providers whose schemas a run has.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rlint_sdk::schema::{BlockSchema, ProviderInfo, TypeKind};
use terraform::version::Version;

use crate::model::Shape;

/// The prefix of the rules for the providers of `--provider-schema`.
pub const CUSTOM_RULESET: &str = "provider";

/// Where a provider's schema comes from. An error is a message for the user.
pub trait Source: Send + Sync {
    fn type_names(&self, kind: TypeKind) -> Result<Vec<String>, String>;
    fn schema(&self, kind: TypeKind, name: &str) -> Result<Option<BlockSchema>, String>;
}

/// The types of one kind, each of which is decoded on its first use.
type Types = BTreeMap<String, OnceLock<Option<Shape>>>;

/// One provider's schema. All the modules and threads of a run share it.
pub struct Provider {
    /// The prefix of the rules that it feeds.
    pub ruleset: String,
    pub(crate) address: String,
    /// `None` if the user vouches for the schema.
    pub(crate) version: Option<Version>,
    /// How findings name the schema.
    pub origin: String,
    source: Arc<dyn Source>,
    /// By [`TypeKind`].
    types: [OnceLock<Option<Types>>; 4],
    /// Why some types could not be checked.
    pub(crate) fault: OnceLock<String>,
}

impl Provider {
    /// The provider whose schema a ruleset serves.
    pub fn of_ruleset(ruleset: &str, info: &ProviderInfo, source: Arc<dyn Source>) -> Self {
        let origin = format!("{} {}", info.source, info.version);
        Self {
            ruleset: ruleset.into(),
            version: Version::parse(&info.version),
            ..Self::custom(&info.source, origin, source)
        }
    }

    pub(crate) fn custom(address: &str, origin: String, source: Arc<dyn Source>) -> Self {
        Self {
            ruleset: CUSTOM_RULESET.into(),
            address: normal_address(address),
            version: None,
            origin,
            source,
            types: Default::default(),
            fault: OnceLock::new(),
        }
    }

    /// The last part of its address, which names the schema of its own block.
    pub fn name(&self) -> &str {
        self.address.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it certainly has no such type.
    pub fn lacks(&self, kind: TypeKind, name: &str) -> bool {
        self.types(kind).is_some_and(|all| !all.contains_key(name))
    }

    pub fn type_names(&self, kind: TypeKind) -> impl Iterator<Item = &str> {
        let types = self.types(kind).into_iter().flatten();
        types.map(|(name, _)| name.as_str())
    }

    pub fn shape(&self, kind: TypeKind, name: &str) -> Option<&Shape> {
        let fetch = || Some(self.checked(self.source.schema(kind, name))??.into());
        self.types(kind)?.get(name)?.get_or_init(fetch).as_ref()
    }

    fn types(&self, kind: TypeKind) -> Option<&Types> {
        let fetch = || {
            let names = self.checked(self.source.type_names(kind))?.into_iter();
            Some(names.map(|name| (name, OnceLock::new())).collect())
        };
        self.types[kind as usize].get_or_init(fetch).as_ref()
    }

    fn checked<T>(&self, answer: Result<T, String>) -> Option<T> {
        answer.map_err(|fault| self.fault.set(fault)).ok()
    }
}

/// A provider's source in lower case, with its namespace, and without the host of either public
/// registry.
pub fn normal_address(source: &str) -> String {
    let source = source.to_lowercase();
    match source.split_once('/') {
        None => format!("hashicorp/{source}"),
        Some(("registry.terraform.io" | "registry.opentofu.org", rest)) => rest.into(),
        Some(_) => source,
    }
}
