//! How much of a run's resources could be held to a provider's schema.

use std::collections::BTreeMap;

/// Counts of resource, data and ephemeral blocks.
#[derive(Debug, Default)]
pub struct Coverage {
    pub blocks: usize,
    /// Those that were checked for at least one of their versions.
    pub checked: usize,
    /// A module with several callers may count under several versions.
    pub unchecked: BTreeMap<Gap, usize>,
}

/// A provider, or a version of one, that was not checked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// Such as `hashicorp/aws 2`.
    pub provider: String,
    pub reason: &'static str,
}

impl Coverage {
    pub fn add(&mut self, other: Self) {
        self.blocks += other.blocks;
        self.checked += other.checked;
        for (gap, count) in other.unchecked {
            *self.unchecked.entry(gap).or_default() += count;
        }
    }

    /// One for each gap.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unchecked.iter().map(|(Gap { provider, reason }, &count)| {
            let (noun, verb) = if count == 1 { ("block", "was") } else { ("blocks", "were") };
            format!(
                "{count} {noun} of {provider} {verb} not checked, because {reason}; \
                 pass a schema with --provider-schema"
            )
        })
    }
}
