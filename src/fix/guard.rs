//! Which files a fix must leave alone.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::WalkBuilder;
use rules::Fix;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths::Start;

/// Folders that Terraform and Terragrunt fill, and fill again.
const CACHES: [&str; 2] = [".terraform", ".terragrunt-cache"];

/// Outside a repository, links are sought this deep beneath the folder above the module.
const NEIGHBOUR_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is part of a downloaded module")]
    Downloaded,
    #[error("modules share it through a symlink, so nothing is deleted from it")]
    Shared,
    #[error("it has another hard link, which would keep the old text")]
    HardLinked,
}

/// Remembers the symlinks that it has sought, so it serves one run.
#[derive(Default)]
pub struct Guard {
    link_targets: Mutex<FxHashMap<Area, FxHashSet<PathBuf>>>,
}

/// Where symlinks are sought.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Area {
    top: PathBuf,
    depth: Option<usize>,
}

impl Guard {
    /// Why `fix` may not be applied to the file at `path`, which need not exist.
    pub fn refusal(&self, path: &Path, fix: &Fix) -> Option<Refusal> {
        let named = Start::current().ok()?.absolute(path);
        let real = named.canonicalize().unwrap_or_else(|_| named.clone());
        if is_downloaded(&named) || is_downloaded(&real) {
            Some(Refusal::Downloaded)
        } else if has_hard_links(&real) {
            Some(Refusal::HardLinked)
        } else if fix.is_module_specific && (named.is_symlink() || self.is_linked_to(&real)) {
            Some(Refusal::Shared)
        } else {
            None
        }
    }

    /// The link may be in a module that this run does not lint.
    fn is_linked_to(&self, file: &Path) -> bool {
        let mut known = self.link_targets.lock().unwrap_or_else(PoisonError::into_inner);
        areas(file)
            .into_iter()
            .any(|area| known.entry(area).or_insert_with_key(link_targets).contains(file))
    }
}

fn is_downloaded(path: &Path) -> bool {
    let data = env::var_os("TF_DATA_DIR").filter(|data| !data.is_empty());
    let installed = data.map(|data| terraform::join(Path::new(&data), "modules"));
    path.ancestors().any(|folder| {
        CACHES.iter().any(|cache| folder.ends_with(cache))
            || installed.as_ref().is_some_and(|installed| folder.ends_with(installed))
    })
}

#[cfg(unix)]
fn has_hard_links(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() > 1)
}

#[cfg(not(unix))]
fn has_hard_links(_: &Path) -> bool {
    false
}

/// The file's repository; without one, the module's neighbours and the starting folder.
fn areas(file: &Path) -> Vec<Area> {
    let area = |top: &Path, depth| Area { top: top.to_owned(), depth };
    // A submodule's files may be linked from the repository around it.
    if let Some(repository) = file.ancestors().filter(|top| top.join(".git").exists()).last() {
        return vec![area(repository, None)];
    }
    let neighbours = file.ancestors().nth(2).map(|top| area(top, Some(NEIGHBOUR_DEPTH)));
    let start = Path::new(".")
        .canonicalize()
        .ok()
        .filter(|start| file.starts_with(start) && start.parent().is_some());
    neighbours.into_iter().chain(start.map(|start| area(&start, None))).collect()
}

fn link_targets(area: &Area) -> FxHashSet<PathBuf> {
    WalkBuilder::new(&area.top)
        .standard_filters(false)
        .max_depth(area.depth)
        .filter_entry(|entry| {
            entry.file_name() != ".git" && !CACHES.iter().any(|&cache| entry.file_name() == cache)
        })
        .build()
        .flatten()
        .filter(|entry| entry.path_is_symlink() && terraform::is_module_file(entry.file_name()))
        .filter_map(|link| link.path().canonicalize().ok())
        .collect()
}
