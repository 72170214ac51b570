//! What "the repository" means.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::path::AbsolutePath;
use crate::store::{Kind, Store};

/// The entry that marks the top of a checkout.
pub const GIT_FOLDER: &str = ".git";

/// The files that belong with a folder: those beneath the nearest folder with `.git`.
///
/// Without one, it is the outermost of the starting folder and the folders that the run was given
/// which holds the folder, or else the folder itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repository {
    /// It holds no link.
    pub root: AbsolutePath,
    /// Whether `root` has a `.git`.
    pub is_checkout: bool,
}

impl Repository {
    /// Whether the `real` path is in it. Git's own folder is not, since CI systems keep their tokens
    /// there.
    pub fn holds(&self, real: &AbsolutePath) -> bool {
        let is_git = |part: Component| part.as_os_str().eq_ignore_ascii_case(GIT_FOLDER);
        real.strip_prefix(&self.root).is_ok_and(|inside| !inside.components().any(is_git))
    }
}

/// Finds repositories, and looks at each folder once.
pub(crate) struct Finder {
    given: Vec<AbsolutePath>,
    known: Mutex<FxHashMap<AbsolutePath, Option<Folder>>>,
    real_paths: Mutex<FxHashMap<PathBuf, AbsolutePath>>,
}

#[derive(Clone)]
struct Folder {
    real: AbsolutePath,
    checkout: Option<AbsolutePath>,
}

impl Finder {
    pub(crate) fn new(given: impl IntoIterator<Item = AbsolutePath>) -> Self {
        let mut given: Vec<_> = given.into_iter().filter(|path| path.parent().is_some()).collect();
        given.sort_unstable();
        Self { given, known: Mutex::default(), real_paths: Mutex::default() }
    }

    /// The system looks at each step of the path, and many calls of a module read the same files.
    pub(crate) fn real_path(&self, path: &Path, store: &dyn Store) -> io::Result<AbsolutePath> {
        let known = || self.real_paths.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(real) = known().get(path) {
            return Ok(real.clone());
        }
        let real = AbsolutePath(store.real_path(path)?);
        known().insert(path.to_owned(), real.clone());
        Ok(real)
    }

    pub(crate) fn locate(
        &self,
        folder: &AbsolutePath,
        store: &dyn Store,
    ) -> Option<(AbsolutePath, Repository)> {
        let Folder { real, checkout } = self.folder(folder, store)?;
        let is_checkout = checkout.is_some();
        let given = || self.given.iter().find(|given| real.starts_with(given)).unwrap_or(&real);
        let root = checkout.unwrap_or_else(|| given().clone());
        Some((real, Repository { root, is_checkout }))
    }

    fn folder(&self, path: &AbsolutePath, store: &dyn Store) -> Option<Folder> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = known().get(path) {
            return folder.clone();
        }
        let folder = self.look_at(path, store);
        known().insert(path.clone(), folder.clone());
        folder
    }

    fn look_at(&self, path: &AbsolutePath, store: &dyn Store) -> Option<Folder> {
        let mut folder = match (store.kind(path).ok()?, path.file_name()) {
            (Kind::Link, _) => {
                return self.folder(&AbsolutePath(store.real_path(path).ok()?), store);
            }
            (Kind::Folder, Some(name)) => {
                let above = self.folder(&path.folder(), store)?;
                Folder { real: above.real.join(name), ..above }
            }
            (Kind::Folder, None) => Folder { real: path.clone(), checkout: None },
            (Kind::File | Kind::Special, _) => return None,
        };
        if store.kind(&Path::join(path, GIT_FOLDER)).is_ok() {
            folder.checkout = Some(folder.real.clone());
        }
        Some(folder)
    }
}

#[cfg(unix)]
#[test]
fn the_nearest_checkout_counts_and_else_what_the_run_was_given() {
    let top = tempfile::tempdir().unwrap();
    for folder in ["start/a", "given/b", "other/c", "git/.git", "git/inner/.git", "git/inner/d"] {
        std::fs::create_dir_all(top.path().join(folder)).unwrap();
    }
    std::os::unix::fs::symlink("../git/inner/d", top.path().join("start/link")).unwrap();
    let files = crate::FileSystem::at(top.path().join("start")).unwrap();
    let files = files.with_given_folders([Path::new("../given")]);
    for (folder, root) in [
        ("a", "."),
        ("../given/b", "../given"),
        ("../other/c", "../other/c"),
        ("../git/inner/d", "../git/inner"),
        ("link", "../git/inner"),
    ] {
        let (_, repository) = files.locate(folder.as_ref()).unwrap();
        assert_eq!(files.relative(&repository.root).to_str(), Some(root));
    }
    let (_, repository) = files.locate("../git".as_ref()).unwrap();
    assert!(repository.holds(&repository.root.join("a")));
    assert!(!repository.holds(&repository.root.join("inner/.git/config")));
    assert!(files.locate("absent".as_ref()).is_none());
}
