//! The files that a unit may look at. Paths here are absolute.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::{AbsolutePath, FileSystem, join, path_text};
use hcl::File;

use crate::{JSON_UNIT_FILE, STACK_FILE, SharedFiles, Templates, UNIT_FILE};
use terraform::functions::Repository;
use terraform::value::Budget;
use terraform::{LoadError, Sources};

/// Where the files of a run are read from.
#[derive(Clone)]
pub struct Workspace<'a> {
    pub sources: &'a Sources,
    pub shared_files: &'a SharedFiles,
    pub templates: Templates,
}

impl<'a> Workspace<'a> {
    pub(crate) fn files(&self) -> &'a FileSystem {
        self.sources.files()
    }

    /// What reports and [`Sources`] call the absolute `path`.
    pub fn name(&self, path: &Path) -> PathBuf {
        self.files().relative(path).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    File,
    Folder,
    Absent,
    /// Outside the repository, or in a part of it that is made or fetched later.
    Unknown,
}

pub(crate) struct Disk<'a> {
    pub workspace: Workspace<'a>,
    repository: Option<Repository<'a>>,
    budget: Budget,
}

impl<'a> Disk<'a> {
    pub(crate) fn around(folder: &Path, workspace: Workspace<'a>) -> Self {
        let repository = Repository::around(workspace.files(), folder);
        Self { workspace, repository, budget: Budget::default() }
    }

    pub(crate) fn look(&self, path: &Path) -> Presence {
        match self.real_path(path) {
            Some(Some(real)) if self.workspace.files().is_folder(&real) => Presence::Folder,
            Some(Some(_)) => Presence::File,
            Some(None) if !may_appear_later(self.workspace.files(), path) => Presence::Absent,
            _ => Presence::Unknown,
        }
    }

    /// Looks for the configuration that `path` means: that file, or the one in that folder.
    pub(crate) fn look_for_config(&self, path: &Path) -> (Presence, PathBuf) {
        let presence = self.look(path);
        if presence != Presence::Folder {
            return (presence, path.to_owned());
        }
        let candidates = [JSON_UNIT_FILE, UNIT_FILE, STACK_FILE].map(|name| path.join(name));
        let mut looks = candidates.into_iter().map(|file| (self.look(&file), file));
        looks
            .find(|(presence, _)| *presence != Presence::Absent)
            .unwrap_or_else(|| (Presence::Absent, path.join(UNIT_FILE)))
    }

    /// The nearest `name` in a folder above `folder`; `None` if that cannot be known.
    #[expect(clippy::option_option, reason = "unknown differs from absent")]
    pub(crate) fn find_above(&self, folder: &Path, name: &str) -> Option<Option<PathBuf>> {
        let is_plain = !name.contains(std::path::is_separator);
        for candidate in folder.ancestors().skip(1).map(|above| join(above, name)) {
            match self.real_path(&candidate) {
                Some(Some(_)) => return Some(Some(candidate)),
                Some(None) => {}
                // Terragrunt searches past the repository. What it finds there is not read.
                None if is_plain && !self.workspace.files().has_entry(&candidate) => {}
                None => return None,
            }
        }
        Some(None)
    }

    pub(crate) fn parse(&self, path: &Path) -> Result<Arc<File>, LoadError> {
        let name = self.workspace.name(path);
        let bytes = self.workspace.sources.bytes(&name)?;
        Ok(Arc::new(File::parse_bytes(path_text(&name), bytes)))
    }

    #[expect(clippy::option_option, reason = "unknown differs from absent")]
    fn real_path(&self, path: &Path) -> Option<Option<AbsolutePath>> {
        self.repository.as_ref()?.real_path(&self.budget, path)
    }
}

/// Whether a stack may generate the absent `path`, or it is in a submodule that is not checked out.
fn may_appear_later(files: &FileSystem, path: &Path) -> bool {
    let is_empty = |folder: &Path| files.list(folder).is_ok_and(|entries| entries.is_empty());
    let nearest = path.ancestors().find(|above| files.is_folder(above));
    path.iter().any(|part| part == ".terragrunt-stack")
        || nearest.is_some_and(|folder| files.exists(&folder.join(STACK_FILE)) || is_empty(folder))
}
