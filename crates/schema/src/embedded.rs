//! The store's providers, with the types that have been unpacked so far.

use std::sync::{LazyLock, OnceLock};

use terraform::version::Version;

use crate::provider::Provider;
use crate::releases::{Span, Standing, release};
use crate::store::{self, Deprecations, Major, StoredProvider};

/// Every embedded major version of one provider.
pub(crate) struct Embedded {
    pub stored: &'static StoredProvider,
    /// One for each major version, as are `schemas`.
    pub spans: Vec<Span>,
    /// With the deprecations of the first release, and with those of the last.
    schemas: Vec<[Provider; 2]>,
}

impl Embedded {
    pub(crate) fn find(address: &str) -> Option<&'static Self> {
        static ALL: LazyLock<Vec<OnceLock<Embedded>>> =
            LazyLock::new(|| store::providers().iter().map(|_| OnceLock::new()).collect());
        let mut all = store::providers().iter().zip(&*ALL);
        let (stored, slot) = all.find(|(stored, _)| stored.address == address)?;
        Some(slot.get_or_init(|| Self::new(stored)))
    }

    fn new(stored: &'static StoredProvider) -> Self {
        let schemas = |major| {
            [Deprecations::OfFirstRelease, Deprecations::OfLastRelease]
                .map(|deprecations| Provider::stored(stored, major, deprecations))
        };
        Self {
            stored,
            spans: stored.majors.iter().map(span).collect(),
            schemas: stored.majors.iter().map(schemas).collect(),
        }
    }

    /// The schema for the major version at `index`.
    pub(crate) fn schema(&self, index: usize, standing: Standing) -> &Provider {
        &self.schemas[index][usize::from(standing != Standing::Earlier)]
    }

    /// That of each major version's last release, oldest first.
    pub(crate) fn schemas(&self) -> impl DoubleEndedIterator<Item = &Provider> {
        self.schemas.iter().map(|[_, last]| last)
    }
}

fn span(major: &Major) -> Span {
    let parse = |text| Version::parse(text).map_or([major.number, 0, 0], |it| release(&it));
    Span { embedded: parse(major.release), latest: parse(major.later.unwrap_or(major.release)) }
}
