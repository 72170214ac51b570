//! Whether a schema's version speaks for the provider that a module gets.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use terraform::{Module, Sources, Surroundings};

use crate::provider::Provider;
use crate::requirements::{address, allows, locked};

/// By a module's folder and a provider's address.
type Verdicts = Mutex<FxHashMap<(PathBuf, String), bool>>;

/// The providers that the modules of one run are checked against. Of two with one address, the
/// first counts.
#[derive(Default)]
pub struct Schemas {
    providers: Vec<Arc<Provider>>,
    /// Many modules have the same callers, and a module may have many mistakes.
    fits_as_root: Verdicts,
    fits_callers: Verdicts,
}

impl Schemas {
    pub fn new(providers: Vec<Arc<Provider>>) -> Self {
        Self { providers, ..Self::default() }
    }

    pub fn providers(&self) -> impl Iterator<Item = &Provider> {
        self.providers.iter().map(Arc::as_ref)
    }

    /// Why some types could not be checked.
    pub fn faults(&self) -> impl Iterator<Item = &String> {
        self.providers().filter_map(|provider| provider.fault.get())
    }

    /// The schema for the provider that `module` calls `name`, if it [fits](Self::fits).
    pub fn find(&self, module: &Module, name: &str, sources: &Sources) -> Option<&Provider> {
        let address = address(module, name)?;
        let provider = self.providers().find(|provider| provider.address == address)?;
        Self::fits(provider, module, sources).then_some(provider)
    }

    /// Whether the module's lock file, or else its constraints and those of the local modules
    /// beneath it, allow the schema's version.
    pub fn fits(provider: &Provider, module: &Module, sources: &Sources) -> bool {
        allows(module, provider, sources)
    }

    /// Whether all that runs or calls `module`, at any distance, allows it too. They have no say
    /// over a module with a lock file.
    pub fn fits_callers(
        &self,
        provider: &Provider,
        module: &Module,
        sources: &Sources,
        surroundings: &dyn Surroundings,
    ) -> bool {
        let fits_completions = |module: &Module| {
            let completions = surroundings.completions(module);
            completions.iter().all(|completed| allows(completed, provider, sources))
        };
        let fits_as_root = |folder: &Path| {
            remembered(&self.fits_as_root, folder, provider, || {
                let Ok(caller) = sources.module(folder) else {
                    return true;
                };
                allows(&caller, provider, sources) && fits_completions(&caller)
            })
        };
        remembered(&self.fits_callers, module.folder(), provider, || {
            provider.version.is_none()
                || locked(module, provider, sources).is_some()
                || (fits_completions(module)
                    && all_above(module.folder(), surroundings, fits_as_root))
        })
    }
}

fn all_above(
    folder: &Path,
    surroundings: &dyn Surroundings,
    holds: impl Fn(&Path) -> bool,
) -> bool {
    let (mut pending, mut seen) = (surroundings.callers(folder).to_vec(), FxHashSet::default());
    while let Some(caller) = pending.pop() {
        if seen.insert(caller.clone()) {
            if !holds(&caller) {
                return false;
            }
            pending.extend_from_slice(&surroundings.callers(&caller));
        }
    }
    true
}

fn remembered(
    verdicts: &Verdicts,
    folder: &Path,
    provider: &Provider,
    decide: impl FnOnce() -> bool,
) -> bool {
    let verdicts = || verdicts.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (folder.to_owned(), provider.address.clone());
    if let Some(&known) = verdicts().get(&key) {
        return known;
    }
    let verdict = decide();
    verdicts().insert(key, verdict);
    verdict
}
