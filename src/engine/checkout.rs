//! The Terragrunt files of a whole repository, which matter even if the run is on a part of it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hcl::File;
use ignore::WalkBuilder;
use rustc_hash::FxHashMap;
use terraform::terragrunt::{Generation, STACK_FILE, Templates, UNIT_FILE};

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
        let walk = (roots.iter()).flat_map(|root| WalkBuilder::new(root).ignore(false).build());
        for entry in walk.flatten() {
            if entry.file_name() == UNIT_FILE {
                checkout.units.push(terraform::join(entry.path(), ".."));
            } else if entry.file_name() == STACK_FILE
                && let Ok(text) = terraform::read_text(entry.path(), "")
            {
                checkout.templates.add(&File::parse("", text));
            }
        }
        checkout.units.sort_unstable();
        checkout
    }
}

/// The nearest folder with `.git`, from the absolute `path` upward.
pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.join(".git").exists())
}
