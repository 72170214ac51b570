//! The files that a unit may look at. Paths here are absolute.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl::File;

use super::{JSON_UNIT_FILE, STACK_FILE, Templates, UNIT_FILE};
use crate::functions::Repository;
use crate::value::Budget;
use crate::{LoadError, Sources, join};

/// Where the files of a run are read from.
#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub sources: &'a Sources,
    /// The absolute folder that the names of `sources` start from.
    pub base: &'a Path,
    pub templates: &'a Templates,
}

impl Workspace<'_> {
    /// What reports and [`Sources`] call the absolute `path`.
    pub fn name(self, path: &Path) -> PathBuf {
        let relative = pathdiff::diff_paths(path, self.base);
        join(Path::new("."), relative.as_deref().unwrap_or(path))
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

pub(super) struct Disk<'a> {
    pub workspace: Workspace<'a>,
    repository: Option<Repository>,
    budget: Budget,
}

impl<'a> Disk<'a> {
    pub fn around(folder: &Path, workspace: Workspace<'a>) -> Self {
        Self { workspace, repository: Repository::around(folder), budget: Budget::default() }
    }

    pub fn look(&self, path: &Path) -> Presence {
        match self.real_path(path) {
            Some(Some(real)) if real.is_dir() => Presence::Folder,
            Some(Some(_)) => Presence::File,
            Some(None) if !may_appear_later(path) => Presence::Absent,
            _ => Presence::Unknown,
        }
    }

    /// Looks for the configuration that `path` means: that file, or the one in that folder.
    pub fn look_for_config(&self, path: &Path) -> (Presence, PathBuf) {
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
    pub fn find_above(&self, folder: &Path, name: &str) -> Option<Option<PathBuf>> {
        let is_plain = !name.contains(std::path::is_separator);
        for candidate in folder.ancestors().skip(1).map(|above| join(above, name)) {
            match self.real_path(&candidate) {
                Some(Some(_)) => return Some(Some(candidate)),
                Some(None) => {}
                // Terragrunt searches past the repository. What it finds there is not read.
                None if is_plain && candidate.symlink_metadata().is_err() => {}
                None => return None,
            }
        }
        Some(None)
    }

    pub fn parse(&self, path: &Path) -> Result<Arc<File>, LoadError> {
        let name = self.workspace.name(path);
        let text = self.workspace.sources.text(&name)?;
        Ok(Arc::new(File::parse(name.to_string_lossy(), text)))
    }

    fn real_path(&self, path: &Path) -> Option<Option<PathBuf>> {
        self.repository.as_ref()?.real_path(&self.budget, path)
    }
}

/// Whether a stack may generate the absent `path`, or it is in a submodule that is not checked out.
fn may_appear_later(path: &Path) -> bool {
    let is_empty = |folder: &Path| folder.read_dir().is_ok_and(|mut all| all.next().is_none());
    let nearest = path.ancestors().find(|above| above.is_dir());
    path.iter().any(|part| part == ".terragrunt-stack")
        || nearest.is_some_and(|folder| folder.join(STACK_FILE).exists() || is_empty(folder))
}
