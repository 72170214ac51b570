//! The search beneath one folder. Links are not followed, so it ends.

use std::ffi::OsStr;

use diagnostic::Error;
use files::{AbsolutePath, FileSystem, RelativePath};

use super::folder::{Content, Folder};
use super::git_ignore::IgnoreRules;
use crate::engine::workers::Workers;

#[derive(Default)]
pub(crate) struct Discovery {
    /// Every folder that was read, parents before their children.
    pub folders: Vec<(Folder, Content)>,
    /// The folders in those that were not entered, since they are hidden or ignored.
    pub skipped: Vec<RelativePath>,
    /// Those of them that are only hidden.
    pub hidden: Vec<RelativePath>,
    /// Each with the path that could not be read.
    pub errors: Vec<(RelativePath, Error)>,
}

impl Discovery {
    pub(super) fn append(&mut self, mut other: Self) {
        self.folders.append(&mut other.folders);
        self.skipped.append(&mut other.skipped);
        self.hidden.append(&mut other.hidden);
        self.errors.append(&mut other.errors);
    }
}

/// Every visible folder from `root` down.
pub(super) fn walk_all(files: &FileSystem, root: &RelativePath, workers: &Workers) -> Discovery {
    Walk { files, workers }.visit(root, None)
}

/// The same without what Git ignores.
pub(crate) fn walk_tracked(
    files: &FileSystem,
    root: &RelativePath,
    workers: &Workers,
) -> Discovery {
    let real = files.locate(root).map_or_else(|| files.absolute(root), |(real, _)| real);
    let rules = IgnoreRules::above(files, &real);
    Walk { files, workers }.visit(root, Some((real, &rules)))
}

struct Walk<'a> {
    files: &'a FileSystem,
    workers: &'a Workers,
}

impl Walk<'_> {
    /// If what Git ignores is skipped, `tracked` has the folder's real path and the rules above it.
    fn visit(
        &self,
        path: &RelativePath,
        tracked: Option<(AbsolutePath, &IgnoreRules)>,
    ) -> Discovery {
        let folder = match Folder::read(self.files, path) {
            Ok(folder) => folder,
            Err(error) => {
                return Discovery { errors: vec![(path.clone(), error)], ..Discovery::default() };
            }
        };
        let tracked = tracked.map(|(real, outer)| {
            (outer.enter(self.files, &real, |name| folder.has(name.as_ref())), real)
        });
        let entry = |name: &OsStr| tracked.as_ref().map(|(rules, real)| (real.join(name), rules));
        let is_ignored = |name: &OsStr, is_folder| {
            entry(name).is_some_and(|(real, rules)| rules.ignores(&real, is_folder))
        };
        let (mut found, mut children) = (Discovery::default(), Vec::new());
        for name in &folder.subfolders {
            let child = self.files.child(path, name);
            if is_ignored(name, true) {
                found.skipped.push(child);
            } else if name.as_encoded_bytes().starts_with(b".") {
                found.hidden.push(child.clone());
                found.skipped.push(child);
            } else {
                children.push((child, entry(name)));
            }
        }
        let content = folder.content(|name| !is_ignored(name, false));
        found.folders.push((folder, content));
        for beneath in self.workers.map(children, |(child, tracked)| self.visit(&child, tracked)) {
            found.append(beneath);
        }
        found
    }
}
