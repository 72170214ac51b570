//! Which files the linted code may look at.
//!
//! That code is untrusted, and findings end up in public logs. So nothing outside the repository
//! is read, not even whether it exists: the answer is unknown. It would also be another one on the
//! machine where Terraform runs.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Component, Path, PathBuf};

use crate::functions::paths::clean;
use crate::functions::prelude::*;
use crate::value::Budget;

/// What a look at the file system costs, in the units of a budget.
const LOOKUP_COST: usize = 2048;

pub(crate) struct Repository {
    root: PathBuf,
    /// Where relative paths start.
    folder: PathBuf,
}

impl Repository {
    pub(super) fn of(call: &Call) -> Outcome<Self> {
        call.charge(LOOKUP_COST)?;
        Self::around(call.context.folder()).ok_or(Inexact)
    }

    /// The nearest folder with `.git`. Without one it is the working folder, if the module is
    /// beneath it, or else the module's own.
    pub fn around(folder: &Path) -> Option<Self> {
        let folder = folder.join(".").canonicalize().ok()?;
        let working_folder = || {
            let working = Path::new(".").canonicalize().ok()?;
            (working.parent().is_some() && folder.starts_with(&working)).then_some(working)
        };
        let checkout = crate::repository_of(&folder);
        let root =
            checkout.map(Path::to_owned).or_else(working_folder).unwrap_or_else(|| folder.clone());
        Some(Self { root, folder })
    }

    /// The absolute form of a path as it is written in the code.
    pub fn locate(&self, written: &str) -> PathBuf {
        self.folder.join(clean(written))
    }

    /// `path` with its links followed, or `None` if it is absent from the repository.
    pub(super) fn resolve(&self, call: &Call, path: &Path) -> Outcome<Option<PathBuf>> {
        self.follow(call.context.budget(), path)
    }

    /// The same outside a function call, with `None` for every other outcome.
    pub fn real_path(&self, budget: &Budget, path: &Path) -> Option<Option<PathBuf>> {
        self.follow(budget, path).ok()
    }

    fn follow(&self, budget: &Budget, path: &Path) -> Outcome<Option<PathBuf>> {
        for ancestor in path.ancestors() {
            budget.charge(LOOKUP_COST)?;
            match ancestor.canonicalize() {
                Ok(real) if !self.holds(&real) => break,
                Ok(real) if ancestor == path => return Ok(Some(real)),
                Ok(real) if real.is_dir() => return Ok(None),
                Ok(_) => return Err(invalid("the path leads through a file")),
                // A broken link is not simply absent: it may lead outside.
                Err(error)
                    if matches!(error.kind(), NotFound | NotADirectory)
                        && !ancestor.is_symlink() => {}
                _ => break,
            }
        }
        Err(Inexact)
    }

    /// Git's own folder does not count, since CI systems keep their tokens there.
    fn holds(&self, real: &Path) -> bool {
        let is_git = |part: Component| part.as_os_str().eq_ignore_ascii_case(".git");
        real.strip_prefix(&self.root).is_ok_and(|inside| !inside.components().any(is_git))
    }
}
