//! Where a module's calls lead, as far as their text says.

use std::path::{Path, PathBuf};

use files::join;

use super::{Block, Kind, Module};

/// A call that is nested deeper is an error.
pub const MAX_CALL_NESTING: usize = 10;

/// The folder that a call in the folder `caller` leads to, if its `source` is a relative path.
pub fn local_folder(caller: &Path, source: &str) -> Option<PathBuf> {
    is_local(source).then(|| join(caller, source.replace('\\', "/")))
}

pub(crate) fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

impl Module {
    /// The calls whose `source` is a literal path, each with its folder, whether or not calls are
    /// followed.
    pub fn local_calls(&self) -> impl Iterator<Item = (&Block<'_>, PathBuf)> {
        self.blocks(Kind::Module).iter().filter_map(|call| {
            let source = call.attribute("source")?.value().as_str()?;
            Some((call, local_folder(self.folder(), source)?))
        })
    }
}
