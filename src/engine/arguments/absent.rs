//! Asks Git about paths that are no longer on disk.

use std::env;

use files::{AbsolutePath, FileSystem, Kind};
use git::{Checkout, Failure};
use rustc_hash::FxHashMap;

use crate::engine::filter::in_real_folder;

/// Set by `pre-commit run --from-ref`, which checks commits in place of the index.
const BASE_VARIABLE: &str = "PRE_COMMIT_FROM_REF";

/// Each is opened when it is first needed.
#[derive(Default)]
pub(super) struct Checkouts(FxHashMap<AbsolutePath, Result<Checkout, Failure>>);

impl Checkouts {
    /// What the index or `HEAD` has at `path`.
    pub(super) fn kind_of(&mut self, files: &FileSystem, path: &AbsolutePath) -> Option<Kind> {
        self.around(files, path).ok()?.kind_of(&in_real_folder(files, path))
    }

    /// The files beneath `folder` whose deletion is staged.
    pub(super) fn deleted(
        &mut self,
        files: &FileSystem,
        folder: &AbsolutePath,
    ) -> Result<Vec<AbsolutePath>, Failure> {
        let base = env::var(BASE_VARIABLE).ok().filter(|base| !base.is_empty());
        let deleted =
            self.around(files, folder)?.deleted_since(base.as_deref().unwrap_or("HEAD"))?;
        let real = files.locate(folder).map_or_else(|| in_real_folder(files, folder), |it| it.0);
        let beneath = deleted.iter().filter(|path| path.starts_with(&real));
        let mut paths: Vec<_> = beneath.map(|path| files.absolute(path)).collect();
        paths.sort_unstable();
        Ok(paths)
    }

    fn around(&mut self, files: &FileSystem, path: &AbsolutePath) -> Result<&Checkout, Failure> {
        let repository = path.upward().find_map(|above| files.locate(&above)).map(|it| it.1);
        let repository =
            repository.filter(|it| it.is_checkout).ok_or("This is no Git repository.")?;
        let opened = self.0.entry(repository.root).or_insert_with_key(|root| Checkout::open(root));
        opened.as_ref().map_err(Clone::clone)
    }
}
