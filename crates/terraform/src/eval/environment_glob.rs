//! The patterns that name a module's environments.

use std::path::{Path, PathBuf};

use files::{Fence, FileSystem, Kind, join, path_text};
use globset::{GlobBuilder, GlobSet};

/// It is relative to each module, and each file that it matches is one environment.
#[derive(Clone, Debug)]
pub struct EnvironmentGlob {
    pub text: String,
    /// Whether the user gave it, so that it may lead out of the repository.
    pub is_trusted: bool,
    /// The folders before the first wildcard.
    start: PathBuf,
    /// A set of one, since `compile_matcher` panics on a glob that is too large.
    rest: GlobSet,
    /// How many folders deep `rest` reaches.
    depth: usize,
}

impl EnvironmentGlob {
    pub fn new(text: &str, is_trusted: bool) -> Result<Self, globset::Error> {
        let text = &*path_text(text.as_ref());
        let first_wildcard = text.find(['*', '?', '[', '{']).unwrap_or(text.len());
        let (start, rest) = text.split_at(text[..first_wildcard].rfind('/').map_or(0, |at| at + 1));
        Ok(Self {
            text: text.to_owned(),
            is_trusted,
            start: start.into(),
            rest: GlobSet::new([GlobBuilder::new(rest).literal_separator(true).build()?])?,
            depth: if rest.contains("**") { usize::MAX } else { rest.matches('/').count() },
        })
    }

    /// The files that it matches for the module in `folder`, as paths from there.
    pub fn files(&self, files: &FileSystem, folder: &Path) -> Vec<PathBuf> {
        let start = join(folder, &self.start);
        let (mut found, mut pending) = (Vec::new(), vec![(PathBuf::new(), 0)]);
        while let Some((inner, depth)) = pending.pop() {
            for entry in files.list(&join(&start, &inner)).unwrap_or_default() {
                let path = inner.join(&entry.name);
                if entry.kind != Kind::Folder {
                    found.extend(self.rest.is_match(&path).then(|| self.start.join(path)));
                } else if depth < self.depth && !entry.name.as_encoded_bytes().starts_with(b".") {
                    pending.push((path, depth + 1));
                }
            }
        }
        if !self.is_trusted && !found.is_empty() {
            // Even the names of files elsewhere are not the checkout's to learn.
            let fence = Fence::around(files, folder);
            found.retain(|path| fence.holds_folder(&join(&join(folder, path), "..")));
        }
        found
    }

    /// Whether it matches `file` for the module in `folder`.
    pub fn matches(&self, files: &FileSystem, folder: &Path, file: &Path) -> bool {
        let start = files.absolute(&join(folder, &self.start));
        files.absolute(file).strip_prefix(&*start).is_ok_and(|path| self.rest.is_match(path))
    }
}
