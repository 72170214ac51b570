//! A module's files, in memory.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hcl::File;
use sha2::{Digest, Sha256};

use super::plant::Mistake;
use crate::data::sources::read_text;

/// A shorter module has room for few kinds of mistake, and a longer one is slow to validate.
const LINES: std::ops::Range<usize> = 60..600;

pub(super) struct Module {
    pub folder: PathBuf,
    /// The `.tf` files, by name.
    pub files: Vec<File>,
}

impl Module {
    /// The distinct modules of a suitable size that call no others, in a stable order.
    pub(super) fn find(repositories: &[PathBuf]) -> Result<Vec<Self>> {
        let mut paths = BTreeSet::new();
        for entry in repositories.iter().flat_map(ignore::Walk::new) {
            paths.insert(entry?.into_path());
        }
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tf"));
        let folders: BTreeSet<_> = paths.iter().filter_map(|path| path.parent()).collect();

        let (mut modules, mut seen) = (Vec::new(), BTreeSet::new());
        for folder in folders {
            let own = paths.iter().filter(|path| path.parent() == Some(folder));
            let read = |path: &PathBuf| {
                let name = path.strip_prefix(folder)?.to_string_lossy();
                Ok(File::parse(name, read_text(path)?))
            };
            let module =
                Self { folder: folder.to_owned(), files: own.map(read).collect::<Result<_>>()? };
            if module.is_suitable() && seen.insert(module.digest()) {
                modules.push(module);
            }
        }
        Ok(modules)
    }

    fn is_suitable(&self) -> bool {
        let lines = self.files.iter().map(|file| file.text().lines().count());
        LINES.contains(&lines.sum()) && self.blocks().all(|block| block.kind() != "module")
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = hcl::Block<'_>> {
        self.files.iter().flat_map(|file| file.body().blocks())
    }

    /// Whether it has a resource of this provider.
    pub(super) fn uses(&self, provider: &str) -> bool {
        let resources = self.blocks().filter(|block| block.kind() == "resource");
        let mut types = resources.filter_map(|block| block.label(0));
        types.any(|name| name.split('_').next() == Some(provider))
    }

    pub(super) fn with(&self, mistake: &Mistake) -> Self {
        let copy = |file: &File| {
            let mut text = file.text().to_owned();
            if file.name() == mistake.file {
                text.replace_range(mistake.span.range(), &mistake.text);
            }
            File::parse(file.name(), text)
        };
        Self { folder: self.folder.clone(), files: self.files.iter().map(copy).collect() }
    }

    /// Names the contents.
    pub(super) fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for file in &self.files {
            hash.update([file.name(), "\0", file.text(), "\0"].concat());
        }
        (hash.finalize()[..12].iter()).map(|byte| format!("{byte:02x}")).collect()
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        for file in &self.files {
            fs::write(folder.join(file.name()), file.text())?;
        }
        Ok(())
    }
}
