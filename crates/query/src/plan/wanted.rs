//! What a guest's queries want of each type of block.

use std::cell::LazyCell;

use rlint_sdk::{Query, Select, address_matches};
use rustc_hash::FxHashMap;
use terraform::Block;

/// The selects of some queries, by their patterns. A guest may have a query for each of many types.
#[derive(Default)]
pub(super) struct Patterns<'q> {
    /// By keyword and type.
    exact: FxHashMap<(&'q str, &'q str), Vec<&'q Select>>,
    open_ended: Vec<(&'q str, &'q Select)>,
}

impl<'q> Patterns<'q> {
    pub(super) fn of(queries: &'q [Query]) -> Self {
        let mut patterns = Self::default();
        for Query { addresses, select, .. } in queries {
            for pattern in addresses {
                if pattern.ends_with('*') {
                    patterns.open_ended.push((pattern, select));
                } else if let Some(address) = pattern.split_once('.') {
                    patterns.exact.entry(address).or_default().push(select);
                }
            }
        }
        patterns
    }

    /// `None` if no query is about `block`.
    pub(super) fn wanted_of(&self, block: &Block<'q>) -> Option<Wanted<'q>> {
        let address = LazyCell::new(|| [block.kind(), ".", block.type_name()].concat());
        let mut wanted = None::<Wanted>;
        let fitting = self.open_ended.iter().filter(|it| address_matches(it.0, &address));
        let exact = self.exact.get(&(block.kind(), block.type_name())).into_iter().flatten();
        for select in exact.chain(fitting.map(|(_, select)| select)) {
            wanted.get_or_insert_default().add(select);
        }
        wanted
    }
}

/// The paths of some selects, as a tree.
#[derive(Default)]
pub(super) struct Wanted<'q> {
    /// Whether a path ends here, so that an argument of this name is evaluated.
    pub is_end: bool,
    pub is_as_written: bool,
    pub inner: Vec<(&'q str, Wanted<'q>)>,
}

impl<'q> Wanted<'q> {
    fn add(&mut self, select: &'q Select) {
        for path in select.attributes.iter().chain(&select.blocks) {
            self.at(path).is_end = true;
        }
        for path in &select.written {
            self.at(path).is_as_written = true;
        }
    }

    fn at(&mut self, path: &'q str) -> &mut Self {
        /// No schema nests deeper, and dropping the tree recurses.
        const MAX_STEPS: usize = 16;
        path.splitn(MAX_STEPS, '.').fold(self, |node, name| {
            let found = node.inner.iter().position(|(known, _)| *known == name);
            let position = found.unwrap_or(node.inner.len());
            if found.is_none() {
                node.inner.push((name, Self::default()));
            }
            &mut node.inner[position].1
        })
    }

    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        self.inner.iter().find(|(known, _)| *known == name).map(|(_, wanted)| wanted)
    }
}
