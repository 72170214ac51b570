//! One schema of one provider.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rlint_sdk::schema::{BlockSchema, TypeKind};

use crate::model::Shape;
use crate::store::{Deprecations, Major, StoredProvider};
use crate::validators;

/// A schema that the user brings. An error is a message for them.
pub trait Source: Send + Sync {
    fn type_names(&self, kind: TypeKind) -> Result<Vec<String>, String>;
    fn schema(&self, kind: TypeKind, name: &str) -> Result<Option<BlockSchema>, String>;
}

#[derive(Clone)]
enum Backing {
    Given(Arc<dyn Source>),
    Stored(&'static Major, Deprecations),
}

/// The types of one kind, each of which is decoded on its first use.
type Types = BTreeMap<Cow<'static, str>, OnceLock<Option<Box<Shape>>>>;

/// All the modules and threads of a run share it.
pub struct Provider {
    address: String,
    /// How findings name the schema.
    pub origin: String,
    backing: Backing,
    /// The major version whose validators its types get.
    validators: Option<u64>,
    /// A given schema with the validators of each embedded major version.
    validated: OnceLock<Vec<Provider>>,
    /// By [`TypeKind`].
    types: [OnceLock<Option<Types>>; 4],
    fault: OnceLock<String>,
}

impl Provider {
    /// A schema from a file or a plugin, which holds whatever version a module gets.
    pub fn given(source: &str, origin: String, types: Arc<dyn Source>) -> Self {
        Self::new(normal_address(source), origin, Backing::Given(types), None)
    }

    pub(crate) fn stored(
        provider: &StoredProvider,
        major: &'static Major,
        deprecations: Deprecations,
    ) -> Self {
        let origin = match provider.address {
            BUILT_IN_ADDRESS => "built into Terraform".into(),
            address => format!("{address} {}", major.release),
        };
        let backing = Backing::Stored(major, deprecations);
        Self::new(provider.address.into(), origin, backing, Some(major.number))
    }

    fn new(address: String, origin: String, backing: Backing, validators: Option<u64>) -> Self {
        let (validated, types, fault) = Default::default();
        Self { address, origin, backing, validators, validated, types, fault }
    }

    /// The same names, with the validators of the major version of `stored` at `index`.
    pub(crate) fn with_validators(&self, stored: &StoredProvider, index: usize) -> &Self {
        let Self { address, origin, backing, .. } = self;
        let with = |major: &Major| {
            Self::new(address.clone(), origin.clone(), backing.clone(), Some(major.number))
        };
        &self.validated.get_or_init(|| stored.majors.iter().map(with).collect())[index]
    }

    /// Such as `hashicorp/aws`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The last part of its address, which names the schema of its own block.
    pub fn name(&self) -> &str {
        self.address.rsplit('/').next().unwrap_or_default()
    }

    /// The major version of an embedded schema.
    pub fn major(&self) -> Option<u64> {
        match self.backing {
            Backing::Given(_) => None,
            Backing::Stored(major, _) => Some(major.number),
        }
    }

    /// Whether what it calls sensitive is so to Terraform. Where no program of the provider could be
    /// run, that is a guess from the name, which is only good for hiding a value.
    pub(crate) fn knows_secrets(&self) -> bool {
        self.major().is_none() || validators::has_any(&self.address)
    }

    /// Why some types could not be checked.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    pub fn has(&self, kind: TypeKind, name: &str) -> bool {
        self.types(kind).is_some_and(|all| all.contains_key(name))
    }

    /// Whether it certainly has no such type.
    pub fn lacks(&self, kind: TypeKind, name: &str) -> bool {
        let lists_all = match self.backing {
            Backing::Given(_) => true,
            Backing::Stored(major, _) => major.lists_all(kind),
        };
        lists_all && self.types(kind).is_some_and(|all| !all.contains_key(name))
    }

    pub fn type_names(&self, kind: TypeKind) -> impl Iterator<Item = &str> + Clone {
        self.types(kind).into_iter().flatten().map(|(name, _)| &**name)
    }

    pub fn shape(&self, kind: TypeKind, name: &str) -> Option<&Shape> {
        let slot = self.types(kind)?.get(name)?;
        slot.get_or_init(|| self.decode(kind, name).map(Box::new)).as_deref()
    }

    fn decode(&self, kind: TypeKind, name: &str) -> Option<Shape> {
        let mut shape = match &self.backing {
            Backing::Given(source) => self.checked(source.schema(kind, name))??.into(),
            Backing::Stored(major, deprecations) => {
                self.checked(major.shape(kind, name, *deprecations))??
            }
        };
        if let Some(major) = self.validators {
            self.checked(validators::attach(&mut shape, &self.address, major, kind, name))?;
        }
        Some(shape)
    }

    fn types(&self, kind: TypeKind) -> Option<&Types> {
        let unread = |name| (name, OnceLock::new());
        let fetch = || {
            Some(match &self.backing {
                Backing::Given(source) => {
                    let names = self.checked(source.type_names(kind))?;
                    names.into_iter().map(Cow::Owned).map(unread).collect()
                }
                Backing::Stored(major, _) => {
                    self.checked(major.type_names(kind))?.map(Cow::Borrowed).map(unread).collect()
                }
            })
        };
        self.types[kind as usize].get_or_init(fetch).as_ref()
    }

    fn checked<T>(&self, answer: Result<T, impl ToString>) -> Option<T> {
        answer.map_err(|fault| self.fault.set(fault.to_string())).ok()
    }
}

/// The provider of `terraform_data` and `terraform_remote_state`, which has no versions.
pub(crate) const BUILT_IN_ADDRESS: &str = "terraform.io/builtin/terraform";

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
