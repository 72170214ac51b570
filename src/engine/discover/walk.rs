//! The search beneath one folder. Links are not followed, so it ends.

use std::ffi::OsStr;
use std::sync::{Mutex, PoisonError};

use diagnostic::Error;
use files::{AbsolutePath, FileSystem, RelativePath};
use ignore::IncrementalIgnore;

use super::folder::{Content, Folder};
use super::git_ignore;
use crate::engine::workers::Workers;

#[derive(Default)]
pub(crate) struct Discovery {
    /// Every folder that was read, parents before their children.
    pub folders: Vec<(Folder, Content)>,
    /// The folders in those that were not entered, since they are hidden or ignored.
    pub skipped: Vec<RelativePath>,
    pub errors: Vec<Error>,
}

impl Discovery {
    pub(super) fn append(&mut self, mut other: Self) {
        self.folders.append(&mut other.folders);
        self.skipped.append(&mut other.skipped);
        self.errors.append(&mut other.errors);
    }
}

impl From<Error> for Discovery {
    fn from(error: Error) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

/// Every visible folder from `root` down.
pub(super) fn walk_all(files: &FileSystem, root: &RelativePath, workers: &Workers) -> Discovery {
    Walk { files, workers, root: files.absolute(root), ignored: None }.visit(root)
}

/// The same without what Git ignores.
pub(crate) fn walk_tracked(
    files: &FileSystem,
    root: &RelativePath,
    workers: &Workers,
) -> Discovery {
    let absolute = files.absolute(root);
    match git_ignore::rules_within(files, &absolute) {
        Ok(rules) => {
            Walk { files, workers, root: absolute, ignored: rules.map(Mutex::new) }.visit(root)
        }
        Err(error) => error.into(),
    }
}

struct Walk<'a> {
    files: &'a FileSystem,
    workers: &'a Workers,
    root: AbsolutePath,
    ignored: Option<Mutex<IncrementalIgnore>>,
}

impl Walk<'_> {
    fn visit(&self, path: &RelativePath) -> Discovery {
        let folder = match self.read(path) {
            Ok(folder) => folder,
            Err(error) => return error.into(),
        };
        let (mut found, mut children) = (Discovery::default(), Vec::new());
        for name in &folder.subfolders {
            let is_entered =
                !name.as_encoded_bytes().starts_with(b".") && !self.is_ignored(path, name, true);
            let list = if is_entered { &mut children } else { &mut found.skipped };
            list.push(self.files.child(path, name));
        }
        let content = folder.content(|name| !self.is_ignored(path, name, false));
        found.folders.push((folder, content));
        for beneath in self.workers.map(&children, |child| self.visit(child)) {
            found.append(beneath);
        }
        found
    }

    fn read(&self, path: &RelativePath) -> Result<Folder, Error> {
        let folder = Folder::read(self.files, path)?;
        if self.ignored.is_some() && folder.has(git_ignore::FILE_NAME.as_ref()) {
            git_ignore::check_file(self.files, path)?;
        }
        Ok(folder)
    }

    fn is_ignored(&self, folder: &RelativePath, name: &OsStr, is_folder: bool) -> bool {
        let Some(ignored) = &self.ignored else {
            return false;
        };
        let absolute = self.files.absolute(&folder.join(name));
        let within_root = absolute.strip_prefix(&self.root).unwrap_or(&absolute);
        let mut ignored = ignored.lock().unwrap_or_else(PoisonError::into_inner);
        ignored.matched(within_root, is_folder).is_ignore()
    }
}
