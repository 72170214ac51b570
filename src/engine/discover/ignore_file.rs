//! One file of Git's ignore patterns.

use std::path::Path;
use std::sync::OnceLock;

use files::FileSystem;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::glob_index::GlobIndex;

pub(super) struct IgnoreFile {
    index: GlobIndex,
    /// Each is compiled when a path first comes near it.
    lines: Vec<(String, OnceLock<Option<Gitignore>>)>,
}

impl IgnoreFile {
    /// Like Git, it passes over what it cannot read. A pipe or a device is not opened.
    pub(super) fn read(files: &FileSystem, path: &Path) -> Option<Self> {
        // No pattern is ever shown, so a link among these files need not count as leading out.
        let bytes = files.read(&files.real_path(path).ok()?, hcl::MAX_FILE_BYTES).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches('\u{feff}').lines();
        let lines: Vec<_> = lines.filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
        let globs = lines.iter().map(|line| line.trim_start_matches('!').trim_end());
        let index = GlobIndex::new(globs);
        let lines = lines.into_iter().map(|line| (line.to_owned(), OnceLock::new()));
        Some(Self { index, lines: lines.collect() })
    }

    /// Whether the last pattern that matches the relative `path` ignores it, if any matches.
    pub(super) fn ignores(&self, path: &Path, is_folder: bool) -> Option<bool> {
        self.index.candidates(path).find_map(|position| {
            let (line, compiled) = &self.lines[position];
            let compile = || GitignoreBuilder::new(".").add_line(None, line).ok()?.build().ok();
            let verdict = compiled.get_or_init(compile).as_ref()?.matched(path, is_folder);
            (!verdict.is_none()).then(|| verdict.is_ignore())
        })
    }
}
