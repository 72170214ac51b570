//! Finds the modules that a command line means, reading each folder once.

mod folder;
mod git_ignore;
mod ignore_file;
mod walk;

use std::path::PathBuf;

use diagnostic::Error;
use files::{FileSystem, Kind, RelativePath};
use rustc_hash::FxHashSet;

pub(super) use folder::{Content, Folder};
pub(super) use git_ignore::GitIgnores;
pub(super) use walk::{Discovery, walk_tracked};

use super::workers::Workers;

/// Folders that Terraform and Terragrunt fill, and fill again.
pub(super) const CACHES: [&str; 2] = [".terraform", ".terragrunt-cache"];

/// What to lint.
#[derive(Clone, Debug)]
pub enum Targets {
    /// The working folder alone.
    Folder,
    /// `--recursive`: every visible folder beneath the working folder.
    Recursive,
    /// Folders to search, without what git ignores, and files that stand for their modules.
    Paths(Vec<PathBuf>),
    /// The module in one folder, as one of its files would give it.
    Module(PathBuf),
}

impl Targets {
    /// Whether they are as tflint takes them: each module is a root, with its own folder's config.
    pub(super) fn are_roots(&self) -> bool {
        matches!(self, Self::Folder | Self::Recursive)
    }
}

pub(super) fn discover(
    targets: &Targets,
    working: &RelativePath,
    files: &FileSystem,
    workers: &Workers,
) -> Discovery {
    let _span = tracing::debug_span!("discover").entered();
    let named = |path| files.relative(&working.join(path));
    match targets {
        Targets::Folder => read_folders(files, std::slice::from_ref(working), workers),
        Targets::Module(folder) => read_folders(files, &[named(folder)], workers),
        Targets::Recursive => walk::walk_all(files, working, workers),
        Targets::Paths(paths) => follow_arguments(files, paths.iter().map(named), workers),
    }
}

fn follow_arguments(
    files: &FileSystem,
    paths: impl Iterator<Item = RelativePath>,
    workers: &Workers,
) -> Discovery {
    let (mut found, mut folders_of_files) = (Discovery::default(), Vec::new());
    for path in paths {
        match files.target(&path) {
            Ok((Kind::Folder, _)) => found.append(walk_tracked(files, &path, workers)),
            Ok(_) => folders_of_files.push(path.folder()),
            Err(error) => found.errors.push((path.clone(), Error::io("read", &path, &error))),
        }
    }
    folders_of_files.sort_unstable();
    folders_of_files.dedup();
    found.append(read_folders(files, &folders_of_files, workers));

    // Arguments may overlap.
    let mut seen = FxHashSet::default();
    for (folder, content) in &mut found.folders {
        if *content != Content::Nothing && !seen.insert(folder.path.clone()) {
            *content = Content::Nothing;
        }
    }
    found
}

fn read_folders(files: &FileSystem, paths: &[RelativePath], workers: &Workers) -> Discovery {
    let mut found = Discovery::default();
    for (path, read) in paths.iter().zip(workers.map(paths, |path| Folder::read(files, path))) {
        match read {
            Ok(folder) => {
                let content = folder.content(|_| true);
                found.folders.push((folder, content));
            }
            Err(error) => found.errors.push((path.clone(), error)),
        }
    }
    found
}
