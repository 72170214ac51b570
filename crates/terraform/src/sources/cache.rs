//! Keeps parsed modules for the other modules that call them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::Module;

/// Nothing says which use of a module is its last, so those unused for longest go once their text
/// passes this. Memory then stays flat in any repository, and a few files may be read again.
const KEPT_TEXT_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Cache(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    slots: FxHashMap<Arc<Path>, Slot>,
    by_last_use: BTreeMap<u64, Arc<Path>>,
    clock: u64,
    bytes: usize,
}

#[derive(Default)]
struct Slot {
    /// A second thread that wants the module waits on this, not on the whole cache.
    module: Arc<OnceLock<Arc<Module>>>,
    last_use: u64,
    bytes: usize,
}

impl Cache {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, folder: &Path) -> Option<Arc<Module>> {
        self.kept().touch(folder)?.module.get().cloned()
    }

    pub(super) fn get_or_load(&self, folder: &Path, load: impl FnOnce() -> Module) -> Arc<Module> {
        let slot = Arc::clone(&self.kept().slots.entry(folder.into()).or_default().module);
        let module = slot.get_or_init(|| {
            let module = load();
            self.kept().account(folder, module.files().iter().map(|file| file.text().len()).sum());
            Arc::new(module)
        });
        Arc::clone(module)
    }

    pub(super) fn forget(&self, folder: &Path) {
        self.kept().remove(folder);
    }
}

impl Kept {
    fn touch(&mut self, folder: &Path) -> Option<&mut Slot> {
        let slot = self.slots.get_mut(folder)?;
        let folder = self.by_last_use.remove(&slot.last_use).unwrap_or_else(|| folder.into());
        self.clock += 1;
        slot.last_use = self.clock;
        self.by_last_use.insert(self.clock, folder);
        Some(slot)
    }

    fn remove(&mut self, folder: &Path) {
        if let Some(slot) = self.slots.remove(folder) {
            self.by_last_use.remove(&slot.last_use);
            self.bytes -= slot.bytes;
        }
    }

    /// Drops the idlest modules, but none that is still in use: that would free nothing, and its
    /// next caller would hold a second copy.
    fn account(&mut self, folder: &Path, bytes: usize) {
        /// Keeps the work for one module small, however many are in use.
        const MOST_SPARED: usize = 16;
        let Some(slot) = self.touch(folder) else {
            return;
        };
        slot.bytes += bytes;
        self.bytes += bytes;
        let mut spared = 0;
        while self.bytes > KEPT_TEXT_BYTES
            && spared < MOST_SPARED
            && let Some(idlest) = self.by_last_use.values().next().cloned()
        {
            let module = self.slots[&idlest].module.get();
            if module.is_none_or(|module| Arc::strong_count(module) > 1) {
                self.touch(&idlest);
                spared += 1;
            } else {
                self.remove(&idlest);
            }
        }
    }
}

#[test]
fn the_idlest_module_goes_first_unless_it_is_in_use() {
    let cache = Cache::default();
    let load = |name: &str, bytes| {
        let files = vec![Arc::new(hcl::File::parse("main.tf", " ".repeat(bytes)))];
        let module = Module::new(name.into(), files, Vec::new(), Vec::new(), Vec::new());
        cache.get_or_load(name.as_ref(), || module)
    };
    let has = |name: &str| cache.get(name.as_ref()).is_some();
    load("a", KEPT_TEXT_BYTES / 2);
    load("b", KEPT_TEXT_BYTES / 2);
    assert!(has("a"));
    load("c", 1);
    assert_eq!(["a", "b", "c"].map(has), [true, false, true]);
    load("d", KEPT_TEXT_BYTES + 1);
    assert_eq!(["a", "c", "d"].map(has), [false, false, true]);

    let _in_use = load("e", KEPT_TEXT_BYTES);
    load("f", KEPT_TEXT_BYTES);
    assert_eq!(["d", "e", "f"].map(has), [false, true, true]);
}
