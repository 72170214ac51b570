//! The order between units, and the cycles in it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use hcl::Location;
use rustc_hash::FxHashMap;

use crate::{Dependency, Presence, UNIT_FILE, Unit};

/// The absolute folders of the units that each unit waits for, as far as a run has asked.
#[derive(Default)]
pub(crate) struct Order(Mutex<FxHashMap<PathBuf, Arc<[PathBuf]>>>);

impl Unit<'_> {
    /// The shortest cycle of which it is the first unit by path: the block that starts it, and the
    /// folders after its own, as reports name them.
    pub fn dependency_cycle(&self) -> Option<(Location<'_>, Vec<PathBuf>)> {
        let (own, first_steps) = (&self.reader.unit_folder, self.prerequisites());
        let mut reached_from = FxHashMap::<PathBuf, PathBuf>::default();
        let mut pending: VecDeque<_> =
            first_steps.iter().map(|(folder, _)| (folder.clone(), own.clone())).collect();
        while let Some((folder, from)) = pending.pop_front() {
            if folder == *own {
                let back = std::iter::successors(Some(&from), |step| reached_from.get(*step));
                let mut way: Vec<_> = back.take_while(|step| *step != own).collect();
                way.reverse();
                let second = way.first().copied().unwrap_or(own);
                let (_, header) = first_steps.iter().find(|(folder, _)| folder == second)?;
                return Some((*header, way.into_iter().map(|step| self.name(step)).collect()));
            }
            if folder > *own && !reached_from.contains_key(&folder) {
                let next = self.prerequisites_of(&folder);
                pending.extend(next.iter().map(|next| (next.clone(), folder.clone())));
                reached_from.insert(folder, from);
            }
        }
        None
    }

    /// The units that it certainly waits for, each with the header of the block that says so.
    fn prerequisites(&self) -> Vec<(PathBuf, Location<'_>)> {
        if self.is_template() {
            return Vec::new();
        }
        let mut paths: Vec<_> =
            self.dependencies().iter().filter_map(Dependency::awaited).collect();
        for (scope, block) in self.blocks("dependencies") {
            let list = scope.setting(block, "paths").filter(|list| !list.is_secret());
            let items = list.as_ref().and_then(|list| list.as_items()).unwrap_or_default();
            paths.extend(items.iter().filter_map(|it| Some((scope.path_of(it)?, block.header()))));
        }
        let units = paths.into_iter().filter_map(|(path, header)| {
            let (presence, file) = self.reader.disk.look_for_config(&path);
            (presence == Presence::File && file.ends_with(UNIT_FILE))
                .then(|| (files::join(&file, ".."), header))
        });
        units.collect()
    }

    fn prerequisites_of(&self, folder: &Path) -> Arc<[PathBuf]> {
        let workspace = &self.reader.disk.workspace;
        let read = || -> Arc<[PathBuf]> {
            let Ok(unit) = Self::open(folder, workspace.clone()) else {
                return Arc::default();
            };
            unit.prerequisites().into_iter().map(|(folder, _)| folder).collect()
        };
        if workspace.files().is_blanking() {
            return read();
        }
        let known =
            || workspace.shared_files.order.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folders) = known().get(folder) {
            return Arc::clone(folders);
        }
        let folders = read();
        known().insert(folder.to_owned(), Arc::clone(&folders));
        folders
    }
}
