//! `--filter`: which of a module's files are reported on.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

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
            let glob = GlobBuilder::new(&files::path_text(name)).literal_separator(true).build();
            globs.add(glob.map_err(invalid)?);
        }
        Ok(Self { names, globs: globs.build().map_err(invalid)? })
    }

    pub(crate) fn for_one_run(&self) -> FileMatches<'_> {
        let has_matched = self.names.iter().map(|_| AtomicBool::new(false)).collect();
        FileMatches { patterns: self, has_matched }
    }
}

/// Applies the patterns, and remembers which have matched a file.
pub(crate) struct FileMatches<'e> {
    patterns: &'e FilePatterns,
    has_matched: Vec<AtomicBool>,
}

impl FileMatches<'_> {
    /// The same patterns, as if they had matched nothing so far.
    pub(super) fn afresh(&self) -> Self {
        self.patterns.for_one_run()
    }

    pub(crate) fn keep_all(&self) -> bool {
        self.patterns.names.is_empty()
    }

    /// A name may be that of an absent file, but a glob matches only files that exist.
    pub(super) fn keep(&self, folder: &Folder, file: &Path) -> bool {
        let FilePatterns { names, globs } = self.patterns;
        if names.is_empty() {
            return true;
        }
        let name = file.strip_prefix(&folder.path).unwrap_or(file);
        let mut matches =
            if folder.has(name.as_os_str()) { globs.matches(name) } else { Vec::new() };
        matches.extend((0..names.len()).filter(|&index| names[index] == name));
        for &index in &matches {
            self.has_matched[index].store(true, Ordering::Relaxed);
        }
        !matches.is_empty()
    }

    pub(super) fn meet_files_in(&self, folder: &Folder) {
        if self.unmatched().next().is_some() {
            for name in &folder.files {
                self.keep(folder, &folder.path.join(name));
            }
        }
    }

    /// One for each pattern that has matched no file.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        self.unmatched().map(|name| {
            let name = files::path_text(name);
            format!("--filter `{name}` matches no file; it is relative to each module's folder")
        })
    }

    fn unmatched(&self) -> impl Iterator<Item = &PathBuf> {
        let all = self.patterns.names.iter().zip(&self.has_matched);
        all.filter(|(_, has_matched)| !has_matched.load(Ordering::Relaxed)).map(|(name, _)| name)
    }
}
