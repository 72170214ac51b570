//! Finds the modules that read a file, in the whole of its repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use diagnostic::{Error, Report};
use files::{AbsolutePath, FileSystem};
use rustc_hash::FxHashSet;

use super::{file_for, holds_module};
use crate::config::{PROJECT_FILE, is_settings_file};
use crate::engine::check::isolate;
use crate::engine::discover::Targets;
use crate::engine::filter::in_real_folder;
use crate::engine::prepare::{Workspace, paths_read_by};
use crate::engine::settings::{Job, Planner, Setup};
use crate::engine::workers::Workers;

/// The files whose readers are sought. Their folders hold no link.
#[derive(Default)]
pub(super) struct Sought {
    /// A folder stands for all beneath it.
    paths: FxHashSet<AbsolutePath>,
    /// The folders without a module that lost a file, in which a glob may have found it.
    folders: FxHashSet<AbsolutePath>,
    /// Those that apply to the modules beneath them, or did.
    settings: Vec<AbsolutePath>,
    has_absent: bool,
    repositories: BTreeSet<PathBuf>,
}

impl Sought {
    pub(super) fn add(&mut self, files: &FileSystem, path: &Path) {
        let path = in_real_folder(files, path);
        let Some((_, repository)) = path.upward().find_map(|above| files.locate(&above)) else {
            return;
        };
        self.repositories.insert(repository.root.into());
        let name = path.file_name().unwrap_or_default();
        // Whoever looks for a file in a folder that is gone may get no further than the folder.
        let absent = path.upward().take_while(|above| !files.has_entry(above)).last();
        self.has_absent |= absent.is_some();
        if name == PROJECT_FILE || (absent.is_some() && is_settings_file(name)) {
            self.settings.push(path.clone());
        }
        if terraform::is_module_file(name) {
            self.paths.insert(path.folder());
        } else if absent.is_some() && !holds_module(files, &path.folder()) {
            self.folders.insert(path.folder());
        }
        self.paths.insert(absent.unwrap_or(path));
    }

    /// One file of each. A config that no longer loads has no readers, so its error goes to `report`.
    pub(super) fn readers(
        &self,
        setup: &Setup,
        workspace: &Workspace,
        workers: &Workers,
        report: &mut Report,
    ) -> Vec<PathBuf> {
        if self.paths.is_empty() {
            return Vec::new();
        }
        let _span = tracing::debug_span!("search for readers").entered();
        let files = workspace.files();
        let everything = Targets::Paths(self.repositories.iter().cloned().collect());
        let plan = Planner::new(setup, files, &everything).plan(workers);
        let errors = plan.report.errors.into_iter();
        report.errors.extend(errors.filter(|error| self.may_cause(files, error)));
        workspace.search_ahead(&plan.jobs, workers);
        let readers = workers.map(&plan.jobs, |job| {
            // If it panics here, its check says so.
            let is_reader = self.configures(files, job)
                || isolate(job, || paths_read_by(workspace, job))
                    .map_or(true, |read| read.iter().any(|path| self.includes(files, path)));
            if is_reader { file_for(files, &job.module.folder) } else { None }
        });
        readers.into_iter().flatten().collect()
    }

    fn includes(&self, files: &FileSystem, read: &Path) -> bool {
        let has = |path: &Path| path.ancestors().any(|above| self.paths.contains(above));
        let path = in_real_folder(files, read);
        has(&path)
            || self.folders.contains(&path)
            || (files.is_link(read) && files.real_path(read).map_or(self.has_absent, |it| has(&it)))
    }

    fn configures(&self, files: &FileSystem, Job { module, .. }: &Job) -> bool {
        let config = module.config.path.as_ref().map(|path| files.absolute(path));
        let folder = files.absolute(&module.folder.path);
        let applies = |settings: &AbsolutePath| {
            let top = settings.folder();
            let is_nearer = |it: &AbsolutePath| it.starts_with(&top) && it.folder() != top;
            folder.starts_with(&top)
                && (settings.ends_with(PROJECT_FILE) || !config.as_ref().is_some_and(is_nearer))
        };
        config.as_ref().is_some_and(|it| self.includes(files, it))
            || self.settings.iter().any(applies)
    }

    /// A scope may name a config that was deleted.
    fn may_cause(&self, files: &FileSystem, error: &Error) -> bool {
        error.place.as_ref().is_some_and(|place| {
            let file = Path::new(&*place.location.file);
            self.includes(files, file) || (self.has_absent && file.ends_with(PROJECT_FILE))
        })
    }
}
