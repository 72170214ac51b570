//! An index of a list by its items' keys.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// It holds no key, so it copies no name and borrows nothing.
pub(super) struct Positions(HashTable<usize>);

impl Positions {
    /// Of items with one key, the last counts.
    pub(super) fn of<T, Key: Hash + Eq>(items: &[T], key: impl Fn(&T) -> Key) -> Self {
        let mut table = HashTable::with_capacity(items.len());
        let hash = |&at: &usize| FxBuildHasher.hash_one(key(&items[at]));
        for (at, item) in items.iter().enumerate() {
            table.entry(hash(&at), |&other| key(&items[other]) == key(item), hash).insert(at);
        }
        Self(table)
    }

    /// `items` are those that were indexed.
    pub(super) fn find<'i, T>(
        &self,
        items: &'i [T],
        key: impl Hash,
        has_key: impl Fn(&T) -> bool,
    ) -> Option<&'i T> {
        let at = self.0.find(FxBuildHasher.hash_one(key), |&at| has_key(&items[at]))?;
        Some(&items[*at])
    }
}

#[test]
fn the_last_item_with_a_key_is_found() {
    let items = [("a", 1), ("b", 2), ("a", 3)];
    let positions = Positions::of(&items, |item| item.0);
    let found = ["a", "b", "c"].map(|key| positions.find(&items, key, |item| item.0 == key));
    assert_eq!(found, [Some(&items[2]), Some(&items[1]), None]);
}
