//! The part of a repository that one search covers, and what it finds there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use files::{FileSystem, GIT_FOLDER, RelativePath, Repository};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::{Companion, Dialect, Sources};
use terragrunt::{SharedFiles, Workspace};

use super::callers::Callers;
use super::linked::Links;
use super::tests_elsewhere::TestsElsewhere;
use super::units::Units;
use crate::engine::discover::{CACHES, Content, Folder, walk_tracked};
use crate::engine::workers::Workers;

/// What `rlint ROOT` would find: no hidden folder, and none that Git ignores. Such a folder is an
/// area of its own, which only the modules within it ask for. Paths here hold no link.
pub(super) struct Area {
    pub units: Units,
    pub links: Links,
    pub modules: Vec<Folder>,
    skipped: FxHashSet<RelativePath>,
    /// The hidden folders that Git tracks.
    hidden: Vec<RelativePath>,
    callers: OnceLock<Callers>,
    test_files: Vec<RelativePath>,
    tests: OnceLock<TestsElsewhere>,
}

impl Area {
    fn search(workspace: Workspace, root: &RelativePath, workers: &Workers) -> Self {
        let _span = tracing::debug_span!("search for units", root = ?&**root).entered();
        // The run reports what cannot be read only if it was asked to lint that.
        let files = workspace.sources.files();
        let found = walk_tracked(files, root, workers);
        let folders = found.folders.iter();
        let units = Units::survey(workspace, folders, workers);
        let test_files = found.folders.iter().flat_map(|(folder, _)| {
            let is_test = |name: &&OsString| Companion::named(name).is_some_and(|it| it.is_test);
            folder.files.iter().filter(is_test).map(|name| folder.path.join(name))
        });
        let test_files = test_files.collect();
        let links = Links::among(files, &found.folders);
        let modules = found.folders.into_iter().filter(|(_, content)| *content == Content::Module);
        Self {
            units,
            links,
            modules: modules.map(|(folder, _)| folder).collect(),
            skipped: found.skipped.into_iter().collect(),
            hidden: found.hidden,
            callers: OnceLock::new(),
            test_files,
            tests: OnceLock::new(),
        }
    }

    pub(super) fn callers(&self, files: &FileSystem) -> &Callers {
        self.callers.get_or_init(|| Callers::scan(files, &self.modules))
    }

    pub(super) fn tests(&self, sources: &Sources) -> &TestsElsewhere {
        self.tests.get_or_init(|| TestsElsewhere::scan(sources, &self.test_files))
    }
}

/// Each area of a run. It is searched on first use.
#[derive(Default)]
pub(super) struct Areas {
    by_root: Mutex<FxHashMap<RelativePath, Arc<OnceLock<Area>>>>,
    /// A module's rules ask for its areas many times.
    by_folder: Mutex<FxHashMap<PathBuf, (RelativePath, Vec<Searched>)>>,
    shared_files: SharedFiles,
    /// The callers that parsing has confirmed, by the folder that they call.
    pub callers: Mutex<CallersByFolder>,
}

type CallersByFolder = FxHashMap<(PathBuf, Dialect), Arc<[RelativePath]>>;

/// An area that has been searched.
#[derive(Clone)]
pub(super) struct Searched(Arc<OnceLock<Area>>);

impl std::ops::Deref for Searched {
    type Target = Area;

    fn deref(&self) -> &Area {
        self.0.wait()
    }
}

impl Areas {
    /// Where units are read from, with the templates that are known among `units`.
    pub(super) fn workspace<'w>(
        &'w self,
        sources: &'w Sources,
        units: Option<&Units>,
    ) -> Workspace<'w> {
        let templates = units.map(|units| units.templates.clone()).unwrap_or_default();
        Workspace { sources, shared_files: &self.shared_files, templates }
    }

    /// The name without links of `folder`, and the areas around it, outermost first.
    pub(super) fn of(
        &self,
        sources: &Sources,
        folder: &Path,
        workers: &Workers,
    ) -> Option<(RelativePath, Vec<Searched>)> {
        let known = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known().get(folder) {
            return Some(found.clone());
        }
        let files = sources.files();
        let (real, repository) = files.locate(folder)?;
        let top = superproject(files, repository).root;
        let mut areas = vec![self.get(sources, files.relative(&top), None, workers)];
        let beneath_top: Vec<_> = real.upward().take_while(|above| *above != top).collect();
        for step in beneath_top.iter().rev().map(|step| files.relative(step)) {
            if let Some(outer) = areas.last().filter(|area| area.skipped.contains(&step)) {
                areas.push(self.get(sources, step, Some(outer), workers));
            }
        }
        let found = (files.relative(&real), areas);
        known().insert(folder.to_owned(), found.clone());
        Some(found)
    }

    /// `areas` and the hidden folders in them, but for those that tools keep their copies in.
    pub(super) fn with_hidden(&self, sources: &Sources, mut areas: Vec<Searched>) -> Vec<Searched> {
        let is_of_a_tool = |folder: &RelativePath| {
            folder.ends_with(GIT_FOLDER) || CACHES.iter().any(|cache| folder.ends_with(cache))
        };
        let (workers, mut done) = (Workers::this_thread(), 0);
        while let Some(outer) = areas.get(done) {
            let hidden = outer.hidden.iter().filter(|folder| !is_of_a_tool(folder));
            let inner: Vec<_> =
                hidden.map(|root| self.get(sources, root.clone(), Some(outer), &workers)).collect();
            areas.extend(inner);
            done += 1;
        }
        areas
    }

    fn get(
        &self,
        sources: &Sources,
        root: RelativePath,
        outer: Option<&Area>,
        workers: &Workers,
    ) -> Searched {
        let slot = {
            let mut areas = self.by_root.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(areas.entry(root.clone()).or_default())
        };
        slot.get_or_init(|| {
            Area::search(self.workspace(sources, outer.map(|area| &area.units)), &root, workers)
        });
        Searched(slot)
    }
}

/// The modules of a submodule are called from the checkout around it.
fn superproject(files: &FileSystem, mut repository: Repository) -> Repository {
    while repository.is_checkout
        && let Some(outer) = files.enclosing_checkout(&repository)
        && files.is_file(&repository.root.join(GIT_FOLDER))
        && files.is_file(&outer.root.join(".gitmodules"))
    {
        repository = outer;
    }
    repository
}
