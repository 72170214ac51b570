//! Answers what the rest of a repository does with a module.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use files::RelativePath;
use rustc_hash::FxHashSet;
use terraform::{Block, LoadError, Module, Sources, Surroundings};
use terragrunt::{Generation, UNIT_FILE, Unit, Workspace};

use super::area::{Areas, Searched};
use crate::engine::workers::Workers;

/// The repositories of a run, as one dialect reads them.
#[derive(Clone, Copy)]
pub(crate) struct Around<'w> {
    pub sources: &'w Sources,
    pub(super) areas: &'w Areas,
}

impl<'w> Around<'w> {
    /// The unit in `folder`, unless its file is only there to be included. The faults in its files
    /// go to `errors`.
    pub(super) fn unit(self, folder: &Path, errors: &mut Vec<LoadError>) -> Option<Unit<'w>> {
        let (real, areas) = self.areas(folder)?;
        let units = &areas.last()?.units;
        let workspace = Workspace { sources: self.sources, templates: units.templates.clone() };
        let is_unit = units.has(&real);
        let loaded =
            if is_unit { Unit::load(folder, workspace) } else { Unit::open(folder, workspace) };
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

    /// What each of those units writes into the module, without repeats.
    pub(crate) fn generations(self, folder: &Path) -> Vec<Generation> {
        let Some((real, areas)) = self.areas(folder) else {
            return Vec::new();
        };
        let (mut generations, mut seen) = (Vec::new(), FxHashSet::default());
        for units in areas.iter().map(|area| &area.units) {
            let workspace = Workspace { sources: self.sources, templates: units.templates.clone() };
            for unit in
                units.running(&real).iter().filter_map(|it| Unit::open(it, workspace.clone()).ok())
            {
                let generation = unit.generation();
                let files = generation
                    .files
                    .iter()
                    .map(|it| (it.name.clone(), it.text.clone(), it.replaces));
                if seen.insert((files.collect::<Vec<_>>(), generation.has_unknown_text)) {
                    generations.push(generation.clone());
                }
            }
        }
        // Unless they are its whole module, the files beside a unit's are a part of one.
        if generations.is_empty() && self.sources.files().has_entry(&real.join(UNIT_FILE)) {
            generations.push(Generation::UNKNOWN);
        }
        generations
    }

    fn areas(self, folder: &Path) -> Option<(RelativePath, Vec<Searched>)> {
        // A worker that waited for other workers here could be handed a module that waits for it.
        self.areas.of(self.sources, folder, &Workers::this_thread())
    }

    fn find_callers(self, folder: &Path) -> Arc<[RelativePath]> {
        let Some((real, areas)) = self.areas(folder) else {
            return Arc::default();
        };
        let candidates =
            areas.iter().flat_map(|area| area.callers(self.sources.files()).candidates(&real));
        let calls_it = |caller: &&RelativePath| {
            self.sources.module(caller).is_ok_and(|caller| !self.calls(&caller, folder).is_empty())
        };
        let mut callers: Vec<_> = candidates.filter(calls_it).cloned().collect();
        callers.dedup();
        callers.into()
    }
}

impl Surroundings for Around<'_> {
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
        let templates = areas.last()?.units.templates.clone();
        let unit = Unit::open(unit, Workspace { sources: self.sources, templates }).ok()?;
        let generation = unit.generation();
        (!generation.files.is_empty()).then(|| generation.complete(module))
    }
}
