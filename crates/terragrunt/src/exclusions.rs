//! `exclude_from_copy`: the files that never reach the folder where Terraform runs.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use terraform::value::Value;

use crate::config::Merge;
use crate::{Source, Unit};

pub(crate) struct Exclusions {
    /// `None` if they are not known, so that any file may be missing.
    globs: Option<GlobSet>,
    /// Whether Terragrunt is sure to apply them all. A shallow merge may drop some.
    pub is_certain: bool,
}

impl Exclusions {
    pub(crate) fn is_known(&self) -> bool {
        self.globs.is_some()
    }

    /// Which of the `names` in the folder `within` a copied one are left out.
    pub(crate) fn among<'n>(&self, within: &Path, names: &[&'n str]) -> Vec<&'n str> {
        let matches = |name: &&&str| {
            let path = within.join(name);
            let mut paths = path.ancestors().filter(|it| !it.as_os_str().is_empty());
            paths.any(|path| self.globs.as_ref().is_some_and(|globs| globs.is_match(path)))
        };
        let matched: Vec<_> = names.iter().filter(matches).collect();
        // Terragrunt also leaves out `a.tf.json` if `a.tf` matches.
        names
            .iter()
            .copied()
            .filter(|name| matched.iter().any(|it| name.starts_with(**it)))
            .collect()
    }
}

impl Unit<'_> {
    /// `None` if it excludes nothing.
    pub(crate) fn exclusions(&self) -> Option<Exclusions> {
        let blocks: Vec<_> = self.blocks("terraform").collect();
        let (mut lists, mut is_certain) = (Vec::new(), true);
        for (index, (scope, block)) in blocks.iter().enumerate() {
            if let Some(list) = scope.setting(*block, "exclude_from_copy") {
                lists.push(list);
                is_certain &= blocks[index + 1..].iter().all(|it| it.0.part.merge == Merge::Deep);
            }
        }
        lists.retain(|list| !list.is_null());
        (!lists.is_empty()).then(|| Exclusions { globs: compile(&lists), is_certain })
    }

    /// Where its module is in the folder that is copied: after the `//` of its source.
    pub(crate) fn module_within_copy(&self) -> PathBuf {
        let Source::Local(..) = self.source() else {
            return PathBuf::new();
        };
        let mut sources =
            self.blocks("terraform").filter_map(|(scope, block)| scope.setting(block, "source"));
        let source = sources.next().unwrap_or(Value::UNKNOWN);
        let (_, within) = source.as_str().and_then(|it| it.split_once("//")).unwrap_or_default();
        within.split('/').filter(|name| !matches!(*name, "" | ".")).collect()
    }
}

fn compile(lists: &[Value]) -> Option<GlobSet> {
    let mut globs = Vec::new();
    for list in lists {
        for pattern in list.as_items()? {
            let names = pattern.as_str()?.split('/').filter(|name| !matches!(*name, "" | "."));
            // Only `*` and braces mean something to Terragrunt.
            let text = Vec::from_iter(names).join("/").replace('[', "[[]").replace('?', "[?]");
            globs.push(GlobBuilder::new(&text).literal_separator(true).build().ok()?);
        }
    }
    GlobSet::new(globs).ok()
}
