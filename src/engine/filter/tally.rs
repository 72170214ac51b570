//! Counts findings and errors by their identity.

use std::path::Path;
use std::sync::Arc;

use diagnostic::{Anchor, Diagnostic, Error, Identity};
use files::{AbsolutePath, FileSystem, path_text};
use rustc_hash::FxHashMap;

const SEPARATOR: char = '\0';

/// By place and then by [`Key`], both as text. A place is an absolute path whose folders hold no
/// link. That of a module ends with `/`.
#[derive(Default)]
pub(crate) struct Tally(FxHashMap<Box<str>, FxHashMap<Box<str>, u32>>);

impl Tally {
    /// Gives the new count.
    pub(crate) fn add(&mut self, place: &str, key: &str, count: u32) -> u32 {
        let counts = match self.0.get_mut(place) {
            Some(counts) => counts,
            None => self.0.entry(place.into()).or_default(),
        };
        let total = counts.entry(key.into()).or_default();
        *total = total.saturating_add(count);
        *total
    }

    pub(crate) fn count(&self, place: &str, key: &str) -> u32 {
        self.0.get(place).and_then(|counts| counts.get(key)).copied().unwrap_or(0)
    }

    pub(crate) fn total(&self) -> usize {
        self.iter().map(|(.., count)| count as usize).sum()
    }

    /// In no order, but with the keys of one place together.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str, u32)> {
        self.0.iter().flat_map(|(place, counts)| {
            counts.iter().map(move |(key, &count)| (&**place, &**key, count))
        })
    }
}

/// An identity but for its place.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub is_error: bool,
    /// The name of a rule, or the summary of an error.
    pub kind: &'a str,
    pub block: &'a str,
    pub argument: &'a str,
    pub name: &'a str,
}

impl<'a> Key<'a> {
    /// Replaces `text`.
    pub(crate) fn write(self, text: &mut String) {
        text.clear();
        text.push(if self.is_error { 'e' } else { 'r' });
        for part in [self.kind, self.block, self.argument, self.name] {
            text.push(SEPARATOR);
            if part.contains(SEPARATOR) {
                text.push_str(&part.replace(SEPARATOR, "\u{fffd}"));
            } else {
                text.push_str(part);
            }
        }
    }

    pub(crate) fn parse(text: &'a str) -> Self {
        let mut parts = text.split(SEPARATOR);
        let [class, kind, block, argument, name] =
            std::array::from_fn(|_| parts.next().unwrap_or_default());
        Self { is_error: class == "e", kind, block, argument, name }
    }
}

/// A finding, or an error in a file.
#[derive(Clone, Copy)]
pub(crate) struct Counted<'a> {
    /// As reports name it.
    pub file: &'a Arc<str>,
    pub is_of_module: bool,
    pub key: Key<'a>,
}

impl<'a> Counted<'a> {
    pub(crate) fn finding(finding: &'a Diagnostic) -> Self {
        Self::new(false, &finding.rule.name, &finding.location.file, finding.identity.as_deref())
    }

    pub(crate) fn error(error: &'a Error) -> Option<Self> {
        let place = error.place.as_ref().filter(|place| !place.location.file.is_empty())?;
        Some(Self::new(true, &place.summary, &place.location.file, place.identity.as_deref()))
    }

    fn new(
        is_error: bool,
        kind: &'a str,
        file: &'a Arc<str>,
        identity: Option<&'a Identity>,
    ) -> Self {
        let part = |of: fn(&Identity) -> &str| identity.map_or("", of);
        let (block, argument) = (part(|it| &it.block), part(|it| &it.argument));
        Self {
            file: identity.map_or(file, |it| &it.file),
            is_of_module: identity.is_some_and(|it| it.anchor == Anchor::Module),
            key: Key { is_error, kind, block, argument, name: part(|it| &it.name) },
        }
    }
}

/// Writes places and keys. It looks once at each file of a sorted report.
pub(crate) struct KeyWriter<'f> {
    files: &'f FileSystem,
    last: Option<(Arc<str>, bool)>,
    place: String,
    key: String,
}

impl<'f> KeyWriter<'f> {
    pub(crate) fn new(files: &'f FileSystem) -> Self {
        Self { files, last: None, place: String::new(), key: String::new() }
    }

    pub(crate) fn key_of(&mut self, Counted { file, is_of_module, key }: Counted) -> (&str, &str) {
        if !self.last.as_ref().is_some_and(|last| last.0 == *file && last.1 == is_of_module) {
            let path = in_real_folder(self.files, Path::new(&**file));
            self.place =
                if is_of_module { place(&path.folder(), true) } else { place(&path, false) };
            self.last = Some((Arc::clone(file), is_of_module));
        }
        key.write(&mut self.key);
        (&self.place, &self.key)
    }
}

pub(crate) fn place(path: &Path, is_module: bool) -> String {
    let mut place = path_text(path).into_owned();
    if is_module && !place.ends_with('/') {
        place.push('/');
    }
    place
}

/// `path` without links in its folders, as far as those exist.
pub(crate) fn in_real_folder(files: &FileSystem, path: &Path) -> AbsolutePath {
    let path = files.absolute(path);
    let real = path
        .upward()
        .skip(1)
        .find_map(|folder| Some(files.locate(&folder)?.0.join(path.strip_prefix(&folder).ok()?)));
    real.unwrap_or(path)
}
