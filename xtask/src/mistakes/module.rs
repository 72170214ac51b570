//! A module's files, in memory.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hcl::{ExprKind, File};
use sha2::{Digest, Sha256};
use terraform::version::{Constraints, Version};

use super::change::Change;
use super::inputs;
use crate::data::sources::{PROVIDERS, Pin, read_text};

/// A shorter module has room for few changes, and a longer one is slow to plan.
const LINES: Range<usize> = 60..1_000;

/// The providers that modules may use. conda-forge has no google-beta, so google stands in for it.
pub(super) const PINS: [(&str, Pin); 6] = [
    ("aws", PROVIDERS[0]),
    ("google", PROVIDERS[1]),
    ("google-beta", PROVIDERS[1]),
    ("azurerm", PROVIDERS[2]),
    ("random", Pin { name: "random", version: "3.9.0" }),
    ("null", Pin { name: "null", version: "3.3.0" }),
];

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
        let is_at_hand =
            |name: &&str| PINS.iter().any(|(own, _)| own == name) || *name == "terraform";
        LINES.contains(&lines.sum())
            && self.blocks().all(|block| block.kind() != "module")
            && self.provider_names().iter().all(is_at_hand)
            && self.requirements().all(allows_pin)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = hcl::Block<'_>> {
        self.files.iter().flat_map(|file| file.body().blocks())
    }

    fn requirements(&self) -> impl Iterator<Item = hcl::Attribute<'_>> {
        let settings = self.blocks().filter(|block| block.kind() == "terraform");
        let lists = settings.flat_map(|block| block.body().blocks_named("required_providers"));
        lists.flat_map(|list| list.body().attributes())
    }

    /// The local names of the providers that it needs.
    pub(super) fn provider_names(&self) -> BTreeSet<&str> {
        let used = self.blocks().filter_map(|block| match block.kind() {
            "provider" => block.label(0),
            "resource" | "data" => Some(terraform::Block::from(block).provider()?.name),
            _ => None,
        });
        used.chain(self.requirements().map(hcl::Attribute::name)).collect()
    }

    /// A call of a variant of it, which lies in the folder `name`.
    pub(super) fn call(&self, name: &str) -> String {
        format!("module {name:?} {{\n  source = \"./{name}\"\n{}}}\n", inputs::arguments(self))
    }

    pub(super) fn with(&self, change: &Change) -> Self {
        self.edited(
            |file| if file.name() == change.file { change.edits.clone() } else { Vec::new() },
        )
    }

    pub(super) fn without_providers(&self) -> Self {
        self.edited(|file| {
            let providers = Vec::from_iter(file.body().blocks_named("provider"));
            providers.iter().rev().map(|block| (block.span().range(), String::new())).collect()
        })
    }

    /// The edits of each file come last first.
    fn edited(&self, edits: impl Fn(&File) -> Vec<(Range<usize>, String)>) -> Self {
        let copy = |file: &File| {
            let mut text = file.text().to_owned();
            for (range, new) in edits(file) {
                text.replace_range(range, &new);
            }
            File::parse(file.name(), text)
        };
        Self { folder: self.folder.clone(), files: self.files.iter().map(copy).collect() }
    }

    /// Names the contents.
    pub(super) fn digest(&self) -> String {
        digest(
            &self
                .files
                .iter()
                .flat_map(|it| [it.name(), "\0", it.text(), "\0"])
                .collect::<String>(),
        )
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        for file in &self.files {
            fs::write(folder.join(file.name()), file.text())?;
        }
        Ok(())
    }
}

pub(super) fn digest(text: &str) -> String {
    Sha256::digest(text)[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn allows_pin(requirement: hcl::Attribute) -> bool {
    let written = match requirement.value().kind() {
        ExprKind::Object(items) => items.get("version"),
        _ => Some(requirement.value()),
    };
    let pin = PINS.iter().find(|(name, _)| *name == requirement.name());
    let constraints = written.and_then(|it| Constraints::parse(it.as_str()?));
    let version = pin.and_then(|(_, pin)| Version::parse(pin.version));
    constraints.zip(version).is_none_or(|(constraints, version)| constraints.allows(&version))
}
