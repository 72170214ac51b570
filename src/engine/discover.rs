//! Finds the modules that a command line means, reading each folder once.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::IncrementalIgnore;
use rustc_hash::FxHashSet;
use terraform::terragrunt::UNIT_FILE;

use super::{Workers, git_ignore};
use crate::paths::Start;
use crate::report::Error;

/// A folder and what it holds.
#[derive(Clone, Debug)]
pub struct Folder {
    /// As reports name it.
    pub path: PathBuf,
    /// Sorted. A link counts as a file.
    pub files: Vec<OsString>,
    /// Sorted.
    pub subfolders: Vec<OsString>,
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || {
            let (mut files, mut subfolders) = (Vec::new(), Vec::new());
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                let names = if entry.file_type()?.is_dir() { &mut subfolders } else { &mut files };
                names.push(entry.file_name());
            }
            files.sort_unstable();
            files.shrink_to_fit();
            subfolders.sort_unstable();
            Ok(Self { path: path.to_path_buf(), files, subfolders })
        };
        read().map_err(|error| Error::io("read", path, &error))
    }

    pub fn has(&self, name: &OsStr) -> bool {
        let lists = |names: &[OsString]| names.binary_search_by(|it| (**it).cmp(name)).is_ok();
        lists(&self.files) || lists(&self.subfolders)
    }

    /// The names of its Terraform and OpenTofu files.
    pub fn module_files(&self) -> impl Iterator<Item = &OsString> + Clone {
        self.files.iter().filter(|name| terraform::is_module_file(name))
    }

    pub fn has_unit_file(&self) -> bool {
        self.has(OsStr::new(UNIT_FILE))
    }

    /// What it holds, if only the `wanted` files count.
    fn content(&self, mut wanted: impl FnMut(&OsStr) -> bool) -> Content {
        if self.module_files().any(|name| wanted(name)) {
            Content::Module
        } else if self.has_unit_file() && wanted(OsStr::new(UNIT_FILE)) {
            Content::Unit
        } else {
            Content::Nothing
        }
    }
}

/// What to lint.
#[derive(Clone, Debug)]
pub enum Targets {
    /// The working folder alone.
    Folder,
    /// `--recursive`: every visible folder beneath the working folder.
    Recursive,
    /// Folders to search, without what git ignores, and files that stand for their modules.
    Paths(Vec<PathBuf>),
}

/// What there is to lint in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Nothing,
    Module,
    /// A `terragrunt.hcl` without Terraform files, which only some rules read.
    Unit,
}

#[derive(Default)]
pub struct Discovery {
    /// Every folder that was read, parents before their children.
    pub folders: Vec<(Folder, Content)>,
    pub errors: Vec<Error>,
}

impl Discovery {
    fn append(&mut self, mut other: Self) {
        self.folders.append(&mut other.folders);
        self.errors.append(&mut other.errors);
    }
}

pub fn discover(targets: &Targets, working: &Path, start: &Start, workers: &Workers) -> Discovery {
    let mut search = Search { start, workers, found: Discovery::default() };
    match targets {
        Targets::Folder => search.read_modules(&[working.to_path_buf()]),
        Targets::Recursive => search.walk(working, None),
        Targets::Paths(paths) => {
            search.follow_arguments(paths.iter().map(|path| start.relative(&working.join(path))));
        }
    }
    search.found
}

struct Search<'a> {
    start: &'a Start,
    workers: &'a Workers,
    found: Discovery,
}

impl Search<'_> {
    fn follow_arguments(&mut self, paths: impl Iterator<Item = PathBuf>) {
        let mut folders_of_files = Vec::new();
        for path in paths {
            match fs::metadata(&path) {
                Ok(metadata) if metadata.is_dir() => {
                    match git_ignore::rules_within(&self.start.absolute(&path)) {
                        Ok(rules) => self.walk(&path, rules),
                        Err(error) => self.found.errors.push(error),
                    }
                }
                Ok(_) => folders_of_files.push(terraform::join(&path, "..")),
                Err(error) => self.found.errors.push(Error::io("read", &path, &error)),
            }
        }
        folders_of_files.sort_unstable();
        folders_of_files.dedup();
        self.read_modules(&folders_of_files);

        // Arguments may overlap.
        let mut seen = FxHashSet::default();
        for (folder, content) in &mut self.found.folders {
            if *content != Content::Nothing && !seen.insert(folder.path.clone()) {
                *content = Content::Nothing;
            }
        }
    }

    fn read_modules(&mut self, paths: &[PathBuf]) {
        for read in self.workers.map(paths, |path| Folder::read(path)) {
            match read {
                Ok(folder) => {
                    let content = folder.content(|_| true);
                    self.found.folders.push((folder, content));
                }
                Err(error) => self.found.errors.push(error),
            }
        }
    }

    fn walk(&mut self, root: &Path, ignored: Option<IncrementalIgnore>) {
        let Self { start, workers, .. } = *self;
        let walk =
            Walk { start, workers, root: start.absolute(root), ignored: ignored.map(Mutex::new) };
        self.found.append(walk.visit(root));
    }
}

/// The search beneath one folder. Links are not followed, so it ends.
struct Walk<'a> {
    start: &'a Start,
    workers: &'a Workers,
    /// Absolute.
    root: PathBuf,
    ignored: Option<Mutex<IncrementalIgnore>>,
}

impl Walk<'_> {
    fn visit(&self, path: &Path) -> Discovery {
        let (entry, children) = match self.read(path) {
            Ok(read) => read,
            Err(error) => return Discovery { errors: vec![error], ..Discovery::default() },
        };
        let mut found = Discovery { folders: vec![entry], errors: Vec::new() };
        for beneath in self.workers.map(&children, |child| self.visit(child)) {
            found.append(beneath);
        }
        found
    }

    /// A folder, and those in it that are to be searched.
    fn read(&self, path: &Path) -> Result<((Folder, Content), Vec<PathBuf>), Error> {
        let folder = Folder::read(path)?;
        if self.ignored.is_some() && folder.has(git_ignore::FILE_NAME.as_ref()) {
            git_ignore::check_file(path)?;
        }
        let wanted = |name: &OsStr, is_folder| {
            self.ignored.as_ref().is_none_or(|ignored| {
                let absolute = self.start.absolute(&path.join(name));
                let within_root = absolute.strip_prefix(&self.root).unwrap_or(&absolute);
                let mut ignored = ignored.lock().expect("nothing panics with the lock");
                !ignored.matched(within_root, is_folder).is_ignore()
            })
        };
        let children = (folder.subfolders.iter())
            .filter(|name| !name.as_encoded_bytes().starts_with(b".") && wanted(name, true))
            .map(|name| self.start.child(path, name))
            .collect();
        let content = folder.content(|name| wanted(name, false));
        Ok(((folder, content), children))
    }
}
