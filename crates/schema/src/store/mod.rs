//! The schemas that are embedded in the program: one for each major version of each provider.
//!
//! The list of providers is constant data. A provider's index is unpacked on its first use, and a
//! type whenever it is asked for. `cargo xtask schemas` writes all of it.

mod pack;
pub mod record;
#[cfg(test)]
mod tests;

use std::fmt;

use rlint_sdk::schema::TypeKind;

use self::pack::Pack;
pub use self::pack::pack;
use self::record::Body;
use crate::model::Shape;
use crate::provider::normal_address;

/// A provider whose schemas are embedded.
pub struct StoredProvider {
    /// In lower case, and without the host of a public registry: `hashicorp/aws`.
    pub address: &'static str,
    /// The oldest comes first.
    pub majors: &'static [Major],
}

/// The schema of one major version, which takes whatever its first or its last release takes.
pub struct Major {
    pub number: u64,
    /// The last release that the schema covers.
    pub release: &'static str,
    /// A later release of this major that no source has.
    pub later: Option<&'static str>,
    /// The newest release whose program could be run.
    pub runnable: Option<&'static str>,
    pack: &'static Pack,
}

/// Which release of a major decides what is deprecated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deprecations {
    OfFirstRelease,
    OfLastRelease,
}

/// A provider's embedded data cannot be unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damaged {
    address: &'static str,
}

macro_rules! providers {
    ($($address:literal in $file:literal {
        $($number:literal: $release:literal, later: $later:expr, runnable: $runnable:expr;)*
    })*) => {
        &[$({
            static PACK: Pack = Pack::new($address, include_bytes!($file));
            StoredProvider {
                address: $address,
                majors: &[$(Major {
                    number: $number,
                    release: $release,
                    later: $later,
                    runnable: $runnable,
                    pack: &PACK,
                }),*],
            }
        }),*]
    };
}

static PROVIDERS: &[StoredProvider] = include!("../../data/store/providers.rs");

/// Every embedded provider, sorted by address.
pub fn providers() -> &'static [StoredProvider] {
    PROVIDERS
}

/// The provider with this `source`, in any letter case and on either public registry.
pub fn find(source: &str) -> Option<&'static StoredProvider> {
    let address = normal_address(source);
    PROVIDERS.iter().find(|provider| provider.address == address)
}

impl StoredProvider {
    /// The last part of its address, which is also the name of its [`TypeKind::Provider`] type.
    pub fn name(&self) -> &'static str {
        self.address.rsplit('/').next().unwrap_or(self.address)
    }

    pub fn major(&self, number: u64) -> Option<&'static Major> {
        self.majors.iter().find(|major| major.number == number)
    }
}

impl Major {
    /// The names of its types of one kind, sorted.
    pub fn type_names(
        &self,
        kind: TypeKind,
    ) -> Result<impl Iterator<Item = &'static str> + use<>, Damaged> {
        self.pack.type_names(self.number, kind)
    }

    pub fn has(&self, kind: TypeKind, name: &str) -> Result<bool, Damaged> {
        self.pack.has(self.number, kind, name)
    }

    /// Whether its sources vouch that it has no other types of this kind.
    pub fn lists_all(&self, kind: TypeKind) -> bool {
        // Damage is reported by whatever asks for the names.
        kind != TypeKind::Ephemeral || self.pack.lists_ephemeral(self.number).unwrap_or(true)
    }

    /// Unpacks a type. The caller keeps it if it is needed again.
    pub fn shape(
        &self,
        kind: TypeKind,
        name: &str,
        deprecations: Deprecations,
    ) -> Result<Option<Shape>, Damaged> {
        let body = self.pack.body(self.number, kind, name)?;
        Ok(body.map(|body| Body::into_shape(body, deprecations == Deprecations::OfFirstRelease)))
    }
}

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = self.address;
        write!(f, "the schemas of {address} inside this program are damaged; install rlint again")
    }
}

impl std::error::Error for Damaged {}
