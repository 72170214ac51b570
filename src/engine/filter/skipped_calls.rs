//! A module's own finding is hidden if every call of the module has a skip comment for it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use diagnostic::{RuleInfo, is_skipped};
use rustc_hash::FxHashMap;
use terraform::{MAX_CALL_NESTING, Surroundings};

use crate::engine::prepare::RepositorySearch;

pub(super) struct SkippedCalls<'w> {
    search: RepositorySearch<'w>,
    /// By a module's folder and a rule's name.
    known: RefCell<FxHashMap<(PathBuf, String), bool>>,
}

impl<'w> SkippedCalls<'w> {
    pub(super) fn new(search: RepositorySearch<'w>) -> Self {
        Self { search, known: RefCell::default() }
    }

    /// Whether the module in `folder` is called, and each way to it passes a comment for `rule`.
    pub(super) fn cover(&self, folder: &Path, rule: &RuleInfo) -> bool {
        self.cover_within(folder, rule, MAX_CALL_NESTING)
    }

    fn cover_within(&self, folder: &Path, rule: &RuleInfo, levels: usize) -> bool {
        let key = (folder.to_owned(), rule.name.to_string());
        if let Some(&known) = self.known.borrow().get(&key) {
            return known;
        }
        let skips = |caller: &Path| {
            let skips_itself = self.search.sources.module(caller).is_ok_and(|module| {
                let calls = self.search.calls(&module, folder);
                calls.iter().all(|call| is_skipped(call.header(), &rule.aliases))
            });
            skips_itself || (levels > 0 && self.cover_within(caller, rule, levels - 1))
        };
        let callers = self.search.callers(folder);
        let is_covered = !callers.is_empty()
            && callers.iter().all(|caller| skips(caller))
            && self.search.units(folder).is_empty();
        self.known.borrow_mut().insert(key, is_covered);
        is_covered
    }
}
