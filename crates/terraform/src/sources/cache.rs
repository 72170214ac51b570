//! Keeps parsed modules for the other modules that call them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::Module;

/// Nothing says which use of a module is its last, so the oldest go once their text passes this.
/// Few repositories call so much; in one that does, memory stays flat and some files are read again.
const KEPT_TEXT_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Cache(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// A second thread that wants a module waits on its slot, not on the whole cache.
    slots: FxHashMap<PathBuf, Arc<OnceLock<Arc<Module>>>>,
    oldest_first: VecDeque<(PathBuf, usize)>,
    bytes: usize,
}

impl Cache {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, folder: &Path) -> Option<Arc<Module>> {
        self.kept().slots.get(folder)?.get().cloned()
    }

    pub fn get_or_load(&self, folder: &Path, load: impl FnOnce() -> Module) -> Arc<Module> {
        let slot = Arc::clone(self.kept().slots.entry(folder.to_owned()).or_default());
        let module = slot.get_or_init(|| {
            let module = load();
            self.account(folder, module.files().iter().map(|file| file.text().len()).sum());
            Arc::new(module)
        });
        Arc::clone(module)
    }

    pub fn forget(&self, folder: &Path) {
        self.kept().slots.remove(folder);
    }

    fn account(&self, folder: &Path, bytes: usize) {
        let mut kept = self.kept();
        while kept.bytes + bytes > KEPT_TEXT_BYTES
            && let Some((oldest, freed)) = kept.oldest_first.pop_front()
        {
            kept.bytes -= freed;
            kept.slots.remove(&oldest);
        }
        kept.bytes += bytes;
        kept.oldest_first.push_back((folder.to_owned(), bytes));
    }
}
