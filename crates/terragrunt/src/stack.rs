//! Which folders the stacks of a repository copy their units from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl::File;

/// How the sources of those units end. Their starts may be computed, or be the repository's URL.
#[derive(Clone, Default)]
pub struct Templates(Arc<Vec<PathBuf>>);

impl Templates {
    pub fn add(&mut self, stack: &File) {
        for unit in stack.body().blocks_named("unit") {
            let source = unit.body().attribute("source");
            let parts = source.into_iter().flat_map(|it| it.value().descendants());
            Arc::make_mut(&mut self.0).extend(parts.filter_map(|part| ending(part.as_str()?)));
        }
    }

    /// Whether a stack may copy the unit in the absolute `folder`.
    pub fn may_hold(&self, folder: &Path) -> bool {
        self.0.iter().any(|ending| folder.ends_with(ending))
    }
}

/// The folders at the end of `source`, after any `//` or `..` and before any query.
fn ending(source: &str) -> Option<PathBuf> {
    let path = source.split('?').next()?.rsplit("//").next()?;
    let names = path.rsplit("..").next()?.split('/');
    let ending: PathBuf = names.filter(|name| !matches!(*name, "" | ".")).collect();
    ending.file_name().is_some().then_some(ending)
}
