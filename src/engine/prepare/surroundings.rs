//! Answers what the rest of a repository does with a module.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use files::RelativePath;
use hcl::File;
use rustc_hash::FxHashSet;
use terraform::{Block, LoadError, Module, Sources, Surroundings};
use terragrunt::{Generation, UNIT_FILE, Unit, Workspace};

use super::area::{Areas, Searched};
use super::units::Units;
use crate::engine::discover::Folder;
use crate::engine::workers::Workers;

/// The repositories of a run, as one dialect reads them.
#[derive(Clone, Copy)]
pub(crate) struct RepositorySearch<'w> {
    pub sources: &'w Sources,
    /// What fills `areas`: the same sources, but never blanked.
    pub(super) searched: &'w Sources,
    pub(super) areas: &'w Areas,
}

impl<'w> RepositorySearch<'w> {
    /// The unit or stack in `folder`, unless its file is only there to be included. The faults
    /// in its files go to `errors`.
    pub(super) fn unit(self, folder: &Folder, errors: &mut Vec<LoadError>) -> Option<Unit<'w>> {
        let is_stack = !folder.has_unit_file();
        let folder = &*folder.path;
        let (real, areas) = self.areas(folder)?;
        let units = &areas.last()?.units;
        let workspace = self.workspace(units);
        let is_unit = is_stack || units.has(&real);
        let loaded = if is_stack {
            Unit::open_stack(folder, workspace)
        } else if is_unit {
            Unit::load(folder, workspace)
        } else {
            Unit::open(folder, workspace)
        };
        errors.extend(loaded.as_ref().map_or_else(Clone::clone, Unit::errors));
        if is_unit { loaded.ok() } else { None }
    }

    /// The folders of the units that run the module in `folder`.
    pub(super) fn units_of(self, folder: &Path) -> Vec<RelativePath> {
        let Some((real, areas)) = self.areas(folder) else {
            return Vec::new();
        };
        areas.iter().flat_map(|area| area.units.running(&real)).cloned().collect()
    }

    /// Those units.
    pub(super) fn opened_units(self, folder: &Path) -> impl Iterator<Item = Unit<'w>> + use<'w> {
        let mut units = Vec::new();
        if let Some((real, areas)) = self.areas(folder) {
            for area in &areas {
                let running = area.units.running(&real).iter();
                units.extend(running.map(|unit| (unit.clone(), self.workspace(&area.units))));
            }
        }
        units.into_iter().filter_map(|(unit, workspace)| Unit::open(&unit, workspace).ok())
    }

    /// What each of those units writes into the module, without repeats.
    pub(crate) fn generations(self, folder: &Path) -> Vec<Generation> {
        let Some((real, _)) = self.areas(folder) else {
            return Vec::new();
        };
        let (mut generations, mut seen) = (Vec::new(), FxHashSet::default());
        for unit in self.opened_units(folder) {
            let generation = unit.generation();
            let files =
                generation.files.iter().map(|it| (it.name.clone(), it.text.clone(), it.replaces));
            let left_out = generation.left_out.clone();
            if seen.insert((files.collect::<Vec<_>>(), left_out, generation.has_unknown_text)) {
                generations.push(generation.clone());
            }
        }
        // Unless they are its whole module, the files beside a unit's are a part of one.
        if generations.is_empty() && self.sources.files().has_entry(&real.join(UNIT_FILE)) {
            generations.push(Generation::UNKNOWN);
        }
        generations
    }

    fn workspace(self, units: &Units) -> Workspace<'w> {
        self.areas.workspace(self.sources, Some(units))
    }

    pub(super) fn areas(self, folder: &Path) -> Option<(RelativePath, Vec<Searched>)> {
        // A worker that waited for other workers here could be handed a module that waits for it.
        self.areas.of(self.searched, folder, &Workers::this_thread())
    }

    /// The test files anywhere in the repository that may run the module in `folder`.
    pub(crate) fn tests_of(self, folder: &Path) -> Vec<Arc<File>> {
        let Some((real, areas)) = self.all_areas(folder) else {
            return Vec::new();
        };
        areas.iter().flat_map(|area| area.tests(self.searched).of(&real)).cloned().collect()
    }

    /// The modules whose text holds a path to `folder`, whether or not they parse or are hidden.
    pub(crate) fn possible_callers(self, folder: &Path) -> Vec<RelativePath> {
        let Some((real, areas)) = self.all_areas(folder) else {
            return Vec::new();
        };
        let files = self.searched.files();
        areas.iter().flat_map(|area| area.callers(files).candidates(&real)).cloned().collect()
    }

    fn all_areas(self, folder: &Path) -> Option<(RelativePath, Vec<Searched>)> {
        let (real, areas) = self.areas(folder)?;
        Some((real, self.areas.with_hidden(self.searched, areas)))
    }

    fn find_callers(self, folder: &Path) -> Arc<[RelativePath]> {
        let Some((real, areas)) = self.areas(folder) else {
            return Arc::default();
        };
        let calls_it = |caller: &RelativePath| {
            self.searched.module(caller).is_ok_and(|caller| !self.calls(&caller, folder).is_empty())
        };
        let candidates =
            areas.iter().flat_map(|area| area.callers(self.searched.files()).candidates(&real));
        let mut callers: Vec<_> = candidates.cloned().collect();
        callers.retain(calls_it);
        callers.dedup();
        callers.into()
    }
}

impl Surroundings for RepositorySearch<'_> {
    fn callers(&self, folder: &Path) -> Arc<[RelativePath]> {
        let known = || self.areas.callers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (folder.to_owned(), self.sources.dialect());
        if let Some(callers) = known().get(&key) {
            return Arc::clone(callers);
        }
        let callers = self.find_callers(folder);
        known().insert(key, Arc::clone(&callers));
        callers
    }

    fn modules(&self, folder: &Path) -> Vec<RelativePath> {
        let areas = self.areas(folder).map(|(_, areas)| areas).unwrap_or_default();
        areas.iter().flat_map(|area| &area.modules).map(|it| it.path.clone()).collect()
    }

    fn calls<'m>(&self, caller: &'m Module, folder: &Path) -> Vec<&'m Block<'m>> {
        let real = |folder: &Path| self.sources.files().locate(folder).map(|(real, _)| real);
        let wanted = real(folder);
        let calls =
            caller.local_calls().filter(|(_, callee)| wanted.is_some() && real(callee) == wanted);
        calls.map(|(call, _)| call).collect()
    }

    fn completions(&self, module: &Module) -> Vec<Module> {
        let generations = self.generations(module.folder());
        generations.iter().map(|generation| generation.complete(module)).collect()
    }

    fn units(&self, folder: &Path) -> Vec<RelativePath> {
        self.units_of(folder)
    }

    fn completion(&self, unit: &Path, module: &Module) -> Option<Module> {
        let (_, areas) = self.areas(unit)?;
        let unit = Unit::open(unit, self.workspace(&areas.last()?.units)).ok()?;
        let generation = unit.generation();
        (!generation.files.is_empty()).then(|| generation.complete(module))
    }
}
