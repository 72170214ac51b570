//! A folder and what it holds.

use std::ffi::{OsStr, OsString};

use diagnostic::Error;
use files::{FileSystem, Kind, RelativePath};
use terragrunt::UNIT_FILE;

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub path: RelativePath,
    /// Sorted. A link counts as a file.
    pub files: Vec<OsString>,
    /// Sorted.
    pub subfolders: Vec<OsString>,
}

/// What there is to lint in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Nothing,
    Module,
    /// A `terragrunt.hcl` without Terraform files, which only some rules read.
    Unit,
}

impl Folder {
    pub(crate) fn read(file_system: &FileSystem, path: &RelativePath) -> Result<Self, Error> {
        let (mut files, mut subfolders) = (Vec::new(), Vec::new());
        for entry in file_system.list(path).map_err(|error| Error::io("read", path, &error))? {
            let names = if entry.kind == Kind::Folder { &mut subfolders } else { &mut files };
            names.push(entry.name);
        }
        files.sort_unstable();
        files.shrink_to_fit();
        subfolders.sort_unstable();
        Ok(Self { path: path.clone(), files, subfolders })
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

    /// What it holds, if only the `wanted` files count.
    pub(super) fn content(&self, mut wanted: impl FnMut(&OsStr) -> bool) -> Content {
        if self.module_files().any(|name| wanted(name)) {
            Content::Module
        } else if self.has_unit_file() && wanted(OsStr::new(UNIT_FILE)) {
            Content::Unit
        } else {
            Content::Nothing
        }
    }
}
