//! Which files other modules share through a symlink. The link may be in a module that the run does
//! not lint.

use std::sync::{Mutex, PoisonError};

use files::{AbsolutePath, FileSystem, GIT_FOLDER, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::discover::CACHES;

/// Outside a checkout, links are also sought this deep beneath the folder above the module.
const NEIGHBOUR_DEPTH: usize = 3;

/// What the links lead to, by where they were sought and how deep.
#[derive(Default)]
pub(super) struct Links(Mutex<FxHashMap<(AbsolutePath, usize), FxHashSet<AbsolutePath>>>);

impl Links {
    pub(super) fn lead_to(&self, files: &FileSystem, real: &AbsolutePath) -> bool {
        let Some((folder, mut repository)) = files.locate(&real.folder()) else {
            return false;
        };
        // A submodule's files may be linked from the checkout around it.
        while let Some(outer) = files.enclosing_checkout(&repository) {
            repository = outer;
        }
        let mut searches = vec![(repository.root, usize::MAX)];
        if !repository.is_checkout {
            searches.push((folder.folder(), NEIGHBOUR_DEPTH));
        }
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        searches.into_iter().any(|search| {
            known
                .entry(search)
                .or_insert_with_key(|start| targets(files, start.clone()))
                .contains(real)
        })
    }
}

fn targets(files: &FileSystem, start: (AbsolutePath, usize)) -> FxHashSet<AbsolutePath> {
    let (mut targets, mut pending) = (FxHashSet::default(), vec![start]);
    while let Some((folder, depth)) = pending.pop() {
        for entry in files.list(&folder).unwrap_or_default() {
            let is_skipped =
                || entry.name == GIT_FOLDER || CACHES.iter().any(|&it| entry.name == it);
            match entry.kind {
                Kind::Folder if depth > 1 && !is_skipped() => {
                    pending.push((folder.join(&entry.name), depth - 1));
                }
                Kind::Link if terraform::is_module_file(&entry.name) => {
                    targets.extend(files.real_path(&folder.join(&entry.name)));
                }
                _ => {}
            }
        }
    }
    targets
}
