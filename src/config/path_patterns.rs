//! The globs of `rlint.toml`.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};
use toml::Spanned;

use crate::glob_index::GlobIndex;

/// Only a longer pattern can be too large to compile, so the others wait until a path needs them.
const SHORT_PATTERN_BYTES: usize = 256;

/// A pattern that matches a folder matches everything beneath it.
#[derive(Debug)]
pub(super) struct PathPatterns {
    index: GlobIndex,
    patterns: Vec<Pattern>,
}

#[derive(Debug)]
struct Pattern {
    globs: Vec<Glob>,
    compiled: OnceLock<GlobSet>,
}

impl PathPatterns {
    /// Fails with the place of a pattern that is invalid.
    pub(super) fn new<'p>(
        written: impl IntoIterator<Item = &'p Spanned<String>>,
    ) -> Result<Self, (Range<usize>, globset::Error)> {
        let patterns = (written.into_iter())
            .map(|text| Pattern::new(text.get_ref()).map_err(|error| (text.span(), error)));
        let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
        Ok(Self { index: GlobIndex::new(patterns.iter().map(|it| it.globs[0].glob())), patterns })
    }

    /// The position of the last pattern that matches `path`.
    pub(super) fn last_match(&self, path: &Path) -> Option<usize> {
        self.matches(path).next()
    }

    /// The positions of all that match, the last first.
    pub(super) fn matches(&self, path: &Path) -> impl Iterator<Item = usize> {
        self.index.candidates(path).filter(move |&position| self.patterns[position].matches(path))
    }
}

impl Pattern {
    fn new(written: &str) -> Result<Self, globset::Error> {
        let text = match written.trim_start_matches("./").trim_matches('/') {
            "" | "." => "**",
            text => text,
        };
        let beneath = (!text.ends_with("**")).then(|| format!("{text}/**"));
        let texts = [text].into_iter().chain(beneath.as_deref());
        let globs = texts.map(|text| GlobBuilder::new(text).literal_separator(true).build());
        let globs = globs.collect::<Result<Vec<_>, _>>()?;
        let is_short = text.len() <= SHORT_PATTERN_BYTES;
        let compiled = if is_short { OnceLock::new() } else { GlobSet::new(&globs)?.into() };
        Ok(Self { globs, compiled })
    }

    fn matches(&self, path: &Path) -> bool {
        self.compiled.get_or_init(|| GlobSet::new(&self.globs).unwrap_or_default()).is_match(path)
    }
}
