//! The Terragrunt files of a whole repository, which matter even if the run is on a part of it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hcl::File;
use rustc_hash::FxHashMap;
use terraform::repository_of;
use terraform::terragrunt::{Generation, STACK_FILE, Templates};

use super::discover::discover;
use super::{Targets, Workers};
use crate::paths::Start;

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
    pub fn around(folders: impl Iterator<Item = PathBuf>, start: &Start) -> Self {
        let root = |folder: PathBuf| repository_of(&folder).unwrap_or(&folder).to_owned();
        let mut roots: Vec<_> = folders.map(root).collect();
        roots.sort_unstable();
        roots.dedup_by(|later, earlier| later.starts_with(earlier));
        let mut checkout = Self::default();
        // A worker asks for this while the others may be waiting for it.
        let alone = Workers::new(Some(NonZeroUsize::MIN));
        let found = discover(&Targets::Paths(roots), Path::new("."), start, &alone);
        for (folder, _) in found.folders {
            if folder.has_unit_file() {
                checkout.units.push(start.absolute(&folder.path));
            }
            if folder.has(STACK_FILE.as_ref())
                && let Ok(text) = terraform::read_text(&folder.path.join(STACK_FILE), "")
            {
                checkout.templates.add(&File::parse("", text));
            }
        }
        checkout.units.sort_unstable();
        checkout
    }
}
