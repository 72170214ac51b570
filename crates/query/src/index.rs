//! Finds a module's top-level blocks by the protocol's patterns, such as `resource.aws_*`.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use rlint_sdk::address_matches;
use terraform::{Block, Kind, Module};

/// A module's blocks, by keyword and first label.
pub(crate) struct Index<'a>(BTreeMap<String, Vec<Block<'a>>>);

impl<'a> Index<'a> {
    pub(crate) fn new(module: &'a Module) -> Self {
        let kinds = Kind::ALL.into_iter().filter(|&kind| kind != Kind::Data);
        let blocks = (kinds.flat_map(|kind| module.blocks(kind)))
            .chain(module.data_sources())
            .cloned()
            .chain(module.settings().blocks.iter().map(|&block| block.into()));
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for block in blocks {
            let address = match block.type_name() {
                "" => block.kind().into(),
                label => [block.kind(), ".", label].concat(),
            };
            index.entry(address).or_default().push(block);
        }
        Self(index)
    }

    /// The addresses that fit any of `patterns`, in order, with their blocks.
    pub(crate) fn find<'s>(&'s self, patterns: &[String]) -> BTreeMap<&'s str, &'s [Block<'a>]> {
        let mut found = BTreeMap::new();
        for pattern in patterns {
            let start = pattern.strip_suffix('*').unwrap_or(pattern);
            let later = self.0.range::<str, _>((Included(start), Unbounded));
            let fitting = later.take_while(|(address, _)| address_matches(pattern, address));
            found.extend(fitting.map(|(address, blocks)| (address.as_str(), blocks.as_slice())));
        }
        found
    }
}
