//! `--filter`: which of a module's files are reported on.

use std::path::{Path, PathBuf};

use diagnostic::Error;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::engine::discover::Folder;

/// Names and globs, each relative to the module.
pub(crate) struct FilePatterns {
    names: Vec<PathBuf>,
    globs: GlobSet,
}

impl FilePatterns {
    pub(crate) fn new(patterns: &[String]) -> Result<Self, Error> {
        let invalid = |error| Error::new(format!("Invalid --filter: {error}"));
        let names: Vec<_> = patterns.iter().map(|text| files::join(Path::new("."), text)).collect();
        let mut globs = GlobSetBuilder::new();
        for name in &names {
            let glob = GlobBuilder::new(&name.to_string_lossy()).literal_separator(true).build();
            globs.add(glob.map_err(invalid)?);
        }
        Ok(Self { names, globs: globs.build().map_err(invalid)? })
    }

    /// A name may be that of an absent file, but a glob matches only files that exist.
    pub(crate) fn keep(&self, folder: &Folder, file: &Path) -> bool {
        if self.names.is_empty() {
            return true;
        }
        let name = file.strip_prefix(&folder.path).unwrap_or(file);
        self.names.iter().any(|wanted| wanted == name)
            || (self.globs.is_match(name) && folder.has(name.as_os_str()))
    }
}
