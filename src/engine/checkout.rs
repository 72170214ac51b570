//! The Terragrunt files of a whole repository, which matter even if the run is on a part of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{OnceLock, mpsc};

use hcl::File;
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashMap;
use terraform::repository_of;
use terraform::terragrunt::{Generation, STACK_FILE, Templates, UNIT_FILE};

use super::git_ignore;

#[derive(Default)]
pub struct Checkout {
    /// The absolute folders that hold a `terragrunt.hcl`, sorted.
    pub units: Vec<PathBuf>,
    pub templates: Templates,
    /// What those units write into modules, by the name of the module's folder.
    pub generated: OnceLock<FxHashMap<PathBuf, Generation>>,
}

impl Checkout {
    /// Searches the repositories around the absolute `folders`; outside one, such a folder.
    pub fn around(folders: impl Iterator<Item = PathBuf>) -> Self {
        let root = |folder: PathBuf| repository_of(&folder).unwrap_or(&folder).to_owned();
        let mut roots: Vec<_> = folders.map(root).collect();
        roots.sort_unstable();
        roots.dedup_by(|later, earlier| later.starts_with(earlier));
        let mut checkout = Self::default();
        for path in roots.iter().flat_map(|root| terragrunt_files(root)) {
            if path.ends_with(UNIT_FILE) {
                checkout.units.push(terraform::join(&path, ".."));
            } else if let Ok(text) = terraform::read_text(&path, "") {
                checkout.templates.add(&File::parse("", text));
            }
        }
        checkout.units.sort_unstable();
        checkout
    }
}

/// The files of units and stacks beneath `root` that Git does not ignore.
fn terragrunt_files(root: &Path) -> BTreeSet<PathBuf> {
    if git_ignore::check_files_upward(root).is_err() {
        return BTreeSet::new();
    }
    let mut walk = WalkBuilder::new(root);
    walk.ignore(false).filter_entry(|entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !is_folder || git_ignore::check_file(entry.path()).is_ok()
    });
    let (sender, found) = mpsc::channel();
    // The serial walk would read the `.gitignore` even of a folder that the filter leaves out.
    walk.threads(2).build_parallel().run(|| {
        Box::new(|entry| {
            let is_wanted =
                |it: &DirEntry| [UNIT_FILE, STACK_FILE].iter().any(|&name| it.file_name() == name);
            if let Some(entry) = entry.ok().filter(is_wanted) {
                _ = sender.send(entry.into_path());
            }
            WalkState::Continue
        })
    });
    found.try_iter().collect()
}
