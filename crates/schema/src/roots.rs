//! The root modules that a module is part of. Terraform picks one version of a provider for each.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use terraform::{Dialect, Module, Sources, Surroundings};

use crate::requirements::Requirements;

/// What a run has worked out about its folders, since many modules have the same callers.
#[derive(Default)]
pub(crate) struct Roots {
    declared: Memo<Declared>,
    as_root: Memo<Vec<Arc<Requirements>>>,
}

/// What one module says, which is much smaller than the module.
#[derive(Default)]
struct Declared {
    requirements: Requirements,
    callees: Vec<PathBuf>,
}

impl Declared {
    fn of(module: &Module) -> Self {
        let callees = module.local_calls().map(|(_, folder)| folder).collect();
        Self { requirements: Requirements::of(module), callees }
    }
}

impl Roots {
    /// The requirements of each topmost caller of the written `module`, and of each unit that runs
    /// it or one of its callers. A module that has neither is its own root.
    pub(crate) fn of(
        &self,
        module: &Module,
        sources: &Sources,
        surroundings: &dyn Surroundings,
    ) -> Vec<Arc<Requirements>> {
        let start = module.folder();
        self.declared.get(start, sources, || Declared::of(module));
        let (mut pending, mut seen) = (vec![start.to_owned()], FxHashSet::default());
        let mut roots = Vec::new();
        while let Some(folder) = pending.pop() {
            let callers = surroundings.callers(&folder);
            let own = self.as_root.get(&folder, sources, || {
                let mut own = self.of_units(&folder, sources, surroundings);
                if own.is_empty() && callers.is_empty() {
                    own.push(self.of_folder(&folder, sources));
                }
                own
            });
            roots.extend_from_slice(&own);
            let callers = callers.iter().map(|caller| caller.to_path_buf());
            pending.extend(callers.filter(|caller| seen.insert(caller.clone())));
        }
        // Its callers call each other.
        if roots.is_empty() {
            roots.push(self.of_folder(start, sources));
        }
        roots
    }

    fn of_folder(&self, folder: &Path, sources: &Sources) -> Arc<Requirements> {
        let mut all = self.with_callees(&self.declared_in(folder, sources), sources);
        all.lock(folder, sources);
        Arc::new(all)
    }

    fn of_units(
        &self,
        folder: &Path,
        sources: &Sources,
        surroundings: &dyn Surroundings,
    ) -> Vec<Arc<Requirements>> {
        let units = surroundings.units(folder);
        if units.is_empty() {
            return Vec::new();
        }
        let Ok(written) = sources.module(folder) else {
            return Vec::new();
        };
        let of_unit = |unit: &Path| {
            let completed = surroundings.completion(unit, &written);
            let declared = Declared::of(completed.as_ref().unwrap_or(&written));
            let mut all = self.with_callees(&declared, sources);
            // Terragrunt copies the lock file beside the unit over the module's.
            if !all.lock(unit, sources) {
                all.lock(folder, sources);
            }
            Arc::new(all)
        };
        units.iter().map(|unit| of_unit(unit)).collect()
    }

    /// Those of `root` and of the local modules beneath it.
    fn with_callees(&self, root: &Declared, sources: &Sources) -> Requirements {
        let mut all = root.requirements.clone();
        let (mut pending, mut seen) = (root.callees.clone(), FxHashSet::default());
        while let Some(folder) = pending.pop() {
            if !seen.contains(&folder) {
                let called = self.declared_in(&folder, sources);
                all.add(&called.requirements);
                pending.extend_from_slice(&called.callees);
                seen.insert(folder);
            }
        }
        all
    }

    fn declared_in(&self, folder: &Path, sources: &Sources) -> Arc<Declared> {
        let read = || sources.module(folder).map(|it| Declared::of(&it)).unwrap_or_default();
        self.declared.get(folder, sources, read)
    }
}

struct Memo<T>(Mutex<FxHashMap<(PathBuf, Dialect), Arc<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    fn get(&self, folder: &Path, sources: &Sources, work_out: impl FnOnce() -> T) -> Arc<T> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (folder.to_owned(), sources.dialect());
        if let Some(value) = known().get(&key) {
            return Arc::clone(value);
        }
        let value = Arc::new(work_out());
        Arc::clone(known().entry(key).or_insert(value))
    }
}
