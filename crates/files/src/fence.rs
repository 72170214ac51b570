//! Which files lie outside a module's repository.

use std::path::Path;

use crate::file_system::FileSystem;
use crate::path::AbsolutePath;
use crate::repository::GIT_FOLDER;

/// The [`Repository`](crate::Repository) of one folder, and the paths that the user trusts.
///
/// A checkout can name any file on the machine. What lies beyond the fence may be read, but is
/// neither shown nor written.
#[derive(Clone)]
pub struct Fence {
    files: FileSystem,
    folder: AbsolutePath,
    /// The folder whose repository counts.
    home: AbsolutePath,
    trusted: Vec<AbsolutePath>,
}

impl Fence {
    pub fn around(files: &FileSystem, folder: &Path) -> Self {
        let folder = files.absolute(folder);
        let home = link_out_of_checkout(files, &folder).map_or(folder.clone(), |it| it.folder());
        Self { files: files.clone(), folder, home, trusted: Vec::new() }
    }

    /// Takes in a file or folder that the user named, from the fence's folder. That does not cover
    /// where a link in the repository leads, since the checkout chose that and not the user.
    pub fn trust(&mut self, path: &Path) {
        self.trusted.push(self.folder.join(path));
    }

    /// Whether the file at `path` is inside, once links are resolved.
    pub fn holds(&self, path: &Path) -> bool {
        if self.files.is_link(path)
            && let Ok(real) = self.files.real_path(path)
        {
            return self.holds_real(&real) || self.is_trusted(&self.files.absolute(path));
        }
        self.holds_unless_link(path)
    }

    /// The same for a file that is no link itself. It looks at each folder once in a run.
    pub fn holds_unless_link(&self, path: &Path) -> bool {
        let path = self.files.absolute(path);
        (self.holds_folder(&path.folder()) && !path.ends_with(GIT_FOLDER)) || self.is_trusted(&path)
    }

    /// Whether the files in `folder` that are no links are inside.
    pub fn holds_folder(&self, folder: &Path) -> bool {
        let folder = self.files.absolute(folder);
        folder == self.home
            || self.files.locate(&folder).is_none_or(|(real, _)| self.holds_real(&real))
            || self.is_trusted(&folder)
    }

    fn holds_real(&self, real: &AbsolutePath) -> bool {
        self.files.locate(&self.home).is_some_and(|(_, repository)| repository.holds(real))
    }

    fn is_trusted(&self, path: &AbsolutePath) -> bool {
        let is_link_in_repository = |step: AbsolutePath| {
            self.files.is_link(&step)
                && self.files.locate(&step.folder()).is_some_and(|(real, _)| self.holds_real(&real))
        };
        self.trusted.iter().any(|trusted| path.starts_with(trusted))
            && !path.upward().any(is_link_in_repository)
    }
}

/// The first link on the way to `folder` that leads out of the checkout in which it lies. The
/// checkout chose where it leads, so what is there does not become a repository of its own.
fn link_out_of_checkout(files: &FileSystem, folder: &AbsolutePath) -> Option<AbsolutePath> {
    if folder == files.start() || files.locate(folder)?.0 == *folder {
        return None;
    }
    let leads_out = |step: &AbsolutePath| {
        let (Some((_, around)), Some((real, _))) =
            (files.locate(&step.folder()), files.locate(step))
        else {
            return false;
        };
        files.is_link(step) && around.is_checkout && !around.holds(&real)
    };
    folder.upward().filter(leads_out).last()
}
