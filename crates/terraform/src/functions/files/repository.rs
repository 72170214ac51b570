//! Which files the linted code may look at.
//!
//! That code is untrusted, and findings end up in public logs. So nothing outside the repository
//! is read, not even whether it exists: the answer is unknown. It would also be another one on the
//! machine where Terraform runs.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use files::{AbsolutePath, FileSystem};

use crate::functions::paths::clean;
use crate::functions::prelude::*;
use crate::value::Budget;

/// What a look at the file system costs, in the units of a budget.
const LOOKUP_COST: usize = 2048;

/// Where the relative paths in an expression start.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub files: &'a FileSystem,
    pub path: &'a Path,
}

/// The repository around a [`Folder`].
pub struct Repository<'a> {
    pub files: &'a FileSystem,
    fence: files::Repository,
    folder: AbsolutePath,
}

impl<'a> Repository<'a> {
    pub(super) fn of(call: &'a Call) -> Outcome<Self> {
        call.charge(LOOKUP_COST)?;
        let Folder { files, path } = call.context.folder();
        Self::around(files, path).ok_or(Inexact)
    }

    pub fn around(files: &'a FileSystem, path: &Path) -> Option<Self> {
        let (folder, fence) = files.locate(path)?;
        Some(Self { files, fence, folder })
    }

    /// The absolute form of a path as it is written in the code.
    pub fn locate(&self, written: &str) -> PathBuf {
        Path::join(&self.folder, clean(written))
    }

    /// `path` with its links followed, or `None` if it is absent from the repository.
    pub(super) fn resolve(&self, call: &Call, path: &Path) -> Outcome<Option<AbsolutePath>> {
        self.follow(call.context.budget(), path)
    }

    /// The same outside a function call, with `None` for every other outcome.
    pub fn real_path(&self, budget: &Budget, path: &Path) -> Option<Option<AbsolutePath>> {
        self.follow(budget, path).ok()
    }

    fn follow(&self, budget: &Budget, path: &Path) -> Outcome<Option<AbsolutePath>> {
        for ancestor in path.ancestors() {
            budget.charge(LOOKUP_COST)?;
            match self.files.remembered_real_path(ancestor) {
                Ok(real) if !self.fence.holds(&real) => break,
                Ok(real) if ancestor == path => return Ok(Some(real)),
                Ok(real) if self.files.is_folder(&real) => return Ok(None),
                Ok(_) => return Err(invalid("the path leads through a file")),
                // A broken link is not simply absent: it may lead outside.
                Err(error)
                    if matches!(error.kind(), NotFound | NotADirectory)
                        && !self.files.is_link(ancestor) => {}
                _ => break,
            }
        }
        Err(Inexact)
    }
}
