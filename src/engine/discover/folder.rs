//! A folder and what it holds.

use std::ffi::{OsStr, OsString};

use diagnostic::Error;
use files::{FileSystem, Kind, RelativePath};
use terragrunt::{STACK_FILE, UNIT_FILE};

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub path: RelativePath,
    /// Sorted. A link counts as a file.
    pub files: Vec<OsString>,
    /// Those of them that are links, in no order.
    pub links: Vec<OsString>,
    /// Sorted.
    pub subfolders: Vec<OsString>,
}

/// What there is to lint in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Nothing,
    Module,
    /// A unit's or a stack's file without Terraform files, which only some rules read.
    Unit,
}

impl Folder {
    pub(crate) fn read(file_system: &FileSystem, path: &RelativePath) -> Result<Self, Error> {
        let (mut files, mut links, mut subfolders) = (Vec::new(), Vec::new(), Vec::new());
        for entry in file_system.list(path).map_err(|error| Error::io("read", path, &error))? {
            if entry.kind == Kind::Link {
                links.push(entry.name.clone());
            }
            let names = if entry.kind == Kind::Folder { &mut subfolders } else { &mut files };
            names.push(entry.name);
        }
        files.sort_unstable();
        files.shrink_to_fit();
        subfolders.sort_unstable();
        Ok(Self { path: path.clone(), files, links, subfolders })
    }

    pub(crate) fn has(&self, name: &OsStr) -> bool {
        let lists = |names: &[OsString]| names.binary_search_by(|it| (**it).cmp(name)).is_ok();
        lists(&self.files) || lists(&self.subfolders)
    }

    /// The names of its Terraform and OpenTofu files.
    pub(crate) fn module_files(&self) -> impl Iterator<Item = &OsString> + Clone {
        self.files.iter().filter(|name| terraform::is_module_file(name))
    }

    pub(crate) fn has_unit_file(&self) -> bool {
        self.has(OsStr::new(UNIT_FILE))
    }

    /// The file that Terragrunt runs here. A stack's counts only where there is nothing else.
    pub(crate) fn terragrunt_file(&self) -> Option<&'static str> {
        if self.has_unit_file() {
            Some(UNIT_FILE)
        } else if self.has(OsStr::new(STACK_FILE)) && self.module_files().next().is_none() {
            Some(STACK_FILE)
        } else {
            None
        }
    }

    /// What it holds, if only the `wanted` files count.
    pub(super) fn content(&self, mut wanted: impl FnMut(&OsStr) -> bool) -> Content {
        if self.module_files().any(|name| wanted(name)) {
            Content::Module
        } else if self.terragrunt_file().is_some_and(|name| wanted(OsStr::new(name))) {
            Content::Unit
        } else {
            Content::Nothing
        }
    }
}
