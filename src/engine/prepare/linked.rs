//! Which modules share a file through links, and what they use of it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use diagnostic::{LinkedFiles, SharedUses};
use files::{AbsolutePath, FileSystem, RelativePath};
use hcl::File;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::{Dialect, Sources, is_module_file};

use super::surroundings::RepositorySearch;
use crate::engine::discover::{Content, Folder};

/// The links among the files of an area's modules.
pub(super) struct Links {
    /// The modules that have a link, by the real path of its file.
    modules: FxHashMap<AbsolutePath, Vec<RelativePath>>,
    /// For the modules of this area, with those of the areas around it.
    uses: Mutex<FxHashMap<(AbsolutePath, Dialect), Arc<LazyUses>>>,
}

type LazyUses = OnceLock<Arc<SharedUses>>;

impl Links {
    pub(super) fn among(files: &FileSystem, folders: &[(Folder, Content)]) -> Self {
        let mut modules = FxHashMap::<_, Vec<_>>::default();
        for (folder, _) in folders {
            let links = folder.links.iter().filter(|name| is_module_file(name));
            for real in links.filter_map(|name| files.real_path(&folder.path.join(name)).ok()) {
                modules.entry(real).or_default().push(folder.path.clone());
            }
        }
        Self { modules, uses: Mutex::default() }
    }
}

impl LinkedFiles for RepositorySearch<'_> {
    fn uses(&self, file: &File) -> Option<Arc<SharedUses>> {
        let (files, path) = (self.searched.files(), Path::new(file.name()));
        let (_, areas) = self.areas(&files::join(path, ".."))?;
        let links = || areas.iter().map(|area| &area.links.modules);
        if links().all(FxHashMap::is_empty) {
            return None;
        }
        let real = files.real_path(path).ok()?;
        let mut linking = links().filter_map(|modules| modules.get(&real)).flatten().peekable();
        linking.peek()?;
        let slot = {
            let mut uses = areas.last()?.links.uses.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(uses.entry((real.clone(), self.searched.dialect())).or_default())
        };
        let uses = slot.get_or_init(|| {
            let has_own_module =
                real.file_name().is_some_and(is_module_file) && !files.is_link_out(path);
            let own = has_own_module.then(|| files.relative(&real.folder()));
            Arc::new(uses_by(self.searched, linking.cloned().chain(own)))
        });
        Some(Arc::clone(uses))
    }
}

fn uses_by(sources: &Sources, folders: impl Iterator<Item = RelativePath>) -> SharedUses {
    let (mut uses, mut called) = (SharedUses::default(), Vec::<PathBuf>::new());
    for module in folders.filter_map(|folder| sources.module(&folder).ok()) {
        uses.add_module(&module);
        uses.add_providers(&module);
        called.extend(module.local_calls().map(|(_, folder)| folder));
    }
    let mut seen = FxHashSet::default();
    while let Some(folder) = called.pop() {
        // By its real path, since a link can give a folder names without end.
        if let Some((real, _)) = sources.files().locate(&folder)
            && seen.insert(real)
            && let Ok(module) = sources.module(&folder)
        {
            uses.add_providers(&module);
            called.extend(module.local_calls().map(|(_, folder)| folder));
        }
    }
    uses
}
