//! Saved and unsaved files as one.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::path::{AbsolutePath, RelativePath, join};
use crate::portable::canonical;
use crate::repository::{Finder, Repository};
use crate::store::{Disk, Entry, Kind, Nowhere, Store};

/// The texts that stand in for saved files, by folder and then by name.
type Unsaved = FxHashMap<AbsolutePath, BTreeMap<OsString, Arc<str>>>;

/// The files as one run sees them. Its methods take a path in either form, and it is cheap to clone.
#[derive(Clone)]
pub struct FileSystem {
    start: AbsolutePath,
    store: Arc<dyn Store>,
    unsaved: Arc<Unsaved>,
    repositories: Arc<Finder>,
    record: Option<Arc<Mutex<FxHashSet<AbsolutePath>>>>,
    /// Whether the record must hold even what a cache could have answered.
    is_tracing: bool,
    has_read_link_out: Arc<AtomicBool>,
    blanking: Option<Arc<Blanking>>,
}

struct Blanking {
    is_outside: Box<dyn Fn(&Path) -> bool + Send + Sync>,
    blank: fn(&Path, Vec<u8>) -> Vec<u8>,
    has_blanked: AtomicBool,
}

impl FileSystem {
    /// The disk, from the process's folder.
    pub fn current() -> io::Result<Self> {
        let mut start = std::env::current_dir()?;
        // Windows gives the folder as it was typed, with its links and short names.
        if cfg!(windows) {
            start = canonical(&start).unwrap_or(start);
        }
        Ok(Self::new(start, Arc::new(Disk { base: PathBuf::new() })))
    }

    /// The disk, as if rlint had started in `folder`, which need not exist.
    pub fn at(folder: impl AsRef<Path>) -> io::Result<Self> {
        let base = std::path::absolute(folder)?;
        let start = canonical(&base).unwrap_or_else(|_| base.clone());
        Ok(Self::new(start, Arc::new(Disk { base })))
    }

    /// No file at all, until texts are [set](Self::set_text).
    pub fn empty() -> Self {
        Self::new(PathBuf::from("/nowhere"), Arc::new(Nowhere))
    }

    /// `start` is absolute, and holds no link.
    pub fn new(start: PathBuf, store: Arc<dyn Store>) -> Self {
        let start = AbsolutePath(join(&start, ""));
        let repositories = Arc::new(Finder::new([start.clone()]));
        Self {
            start,
            store,
            unsaved: Arc::default(),
            repositories,
            record: None,
            is_tracing: false,
            has_read_link_out: Arc::default(),
            blanking: None,
        }
    }

    pub fn store(&self) -> Arc<dyn Store> {
        Arc::clone(&self.store)
    }

    /// Other saved files under the same unsaved texts. Follow it with [`Self::with_given_folders`].
    #[must_use]
    pub fn with_store(&self, store: Arc<dyn Store>) -> Self {
        Self { unsaved: Arc::clone(&self.unsaved), ..Self::new(self.start.to_path_buf(), store) }
    }

    /// The same files for a run that was given `folders`, which may stand for a [`Repository`].
    /// What was found out about repositories before is forgotten.
    #[must_use]
    pub fn with_given_folders<'p>(&self, folders: impl IntoIterator<Item = &'p Path>) -> Self {
        let given = folders.into_iter().filter_map(|folder| self.real_path(folder).ok());
        let repositories = Arc::new(Finder::new(given.chain([self.start.clone()])));
        Self { repositories, has_read_link_out: Arc::default(), ..self.clone() }
    }

    /// The same files, but one that `is_outside` reads as what `blank` makes of it.
    #[must_use]
    pub fn blanking(
        &self,
        is_outside: impl Fn(&Path) -> bool + Send + Sync + 'static,
        blank: fn(&Path, Vec<u8>) -> Vec<u8>,
    ) -> Self {
        let blanking = Blanking {
            is_outside: Box::new(is_outside),
            blank,
            has_blanked: AtomicBool::default(),
        };
        Self { blanking: Some(Arc::new(blanking)), ..self.clone() }
    }

    pub fn is_blanking(&self) -> bool {
        self.blanking.is_some()
    }

    /// Whether this or one of its clones has [blanked](Self::blanking) a file so far.
    pub fn has_blanked(&self) -> bool {
        self.blanking.as_ref().is_some_and(|it| it.has_blanked.load(Ordering::Acquire))
    }

    /// Whether this or a clone has read a link that leads out of the repository of its folder.
    pub fn has_read_link_out(&self) -> bool {
        self.has_read_link_out.load(Ordering::Acquire)
    }

    /// The same files without the unsaved texts.
    #[must_use]
    pub fn saved(&self) -> Self {
        Self { unsaved: Arc::default(), ..self.clone() }
    }

    /// The same files, with a new record of the [paths that are read](Self::paths_read).
    #[must_use]
    pub fn recording(&self) -> Self {
        Self { record: Some(Arc::default()), ..self.clone() }
    }

    /// The same for finding all that one module reads, so that it takes nothing from other modules.
    #[must_use]
    pub fn tracing(&self) -> Self {
        Self { is_tracing: true, ..self.recording() }
    }

    pub fn is_tracing(&self) -> bool {
        self.is_tracing
    }

    /// The files and folders that this and its clones have looked at, or looked for.
    pub fn paths_read(&self) -> FxHashSet<AbsolutePath> {
        let copy = |paths: &Mutex<FxHashSet<_>>| {
            paths.lock().unwrap_or_else(PoisonError::into_inner).clone()
        };
        self.record.as_deref().map(copy).unwrap_or_default()
    }

    /// Reads `text` in place of the file at `path`, which need not exist.
    pub fn set_text(&mut self, path: &Path, text: impl Into<Arc<str>>) {
        let path = self.absolute(path);
        if let Some(name) = path.file_name() {
            let folder = Arc::make_mut(&mut self.unsaved).entry(path.folder()).or_default();
            folder.insert(name.to_owned(), text.into());
        }
    }

    /// The folder where rlint started.
    pub fn start(&self) -> &AbsolutePath {
        &self.start
    }

    pub fn absolute(&self, path: &Path) -> AbsolutePath {
        self.start.join(path)
    }

    /// The name of `path` in reports.
    pub fn relative(&self, path: &Path) -> RelativePath {
        let absolute = self.absolute(path);
        RelativePath(match pathdiff::diff_paths(&absolute, &self.start) {
            Some(relative) if relative == *"" => PathBuf::from("."),
            Some(relative) => relative,
            // It is on another drive.
            None => absolute.into(),
        })
    }

    /// The name in reports of an entry of `folder`.
    pub fn child(&self, folder: &RelativePath, name: &OsStr) -> RelativePath {
        let path = folder.join(name);
        // Only from above can a step down lead back into the starting folder.
        if folder.ends_with("..") { self.relative(&path) } else { path }
    }

    /// The contents of a regular file of at most `limit` bytes.
    pub fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.note(path);
        let bytes = self.read_unblanked(path, limit)?;
        match &self.blanking {
            Some(blanking) if (blanking.is_outside)(path) => {
                blanking.has_blanked.store(true, Ordering::Release);
                Ok((blanking.blank)(path, bytes))
            }
            _ => Ok(bytes),
        }
    }

    fn read_unblanked(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let unsaved = self.unsaved_text(path);
        if unsaved.is_none()
            && let Some(bytes) = self.store.read_plain(path, limit as u64)
        {
            return Ok(bytes);
        }
        // Asked before opening, because opening a pipe waits for a writer.
        let (kind, size) = match unsaved {
            Some(text) => (Kind::File, text.len() as u64),
            None => self.store.target(path)?,
        };
        if kind != Kind::File {
            return Err(io::Error::other("it is not a regular file"));
        }
        check_size(size, limit)?;
        if self.is_link_out(path) {
            self.has_read_link_out.store(true, Ordering::Release);
        }
        match unsaved {
            Some(text) => Ok(text.as_bytes().to_vec()),
            None => self.store.read(path, size, size),
        }
    }

    fn leads_out(&self, link: &Path) -> bool {
        let around = self.locate(&self.absolute(link).folder());
        let real = self.real_path(link).ok();
        around.zip(real).is_some_and(|((_, repository), real)| !repository.holds(&real))
    }

    /// The contents of a file that the user named, which may be a pipe.
    pub fn read_stream(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.note(path);
        let bytes = self.store.read(path, 0, limit as u64 + 1)?;
        check_size(bytes.len() as u64, limit)?;
        Ok(bytes)
    }

    /// The entries of a folder, in no order.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.note(folder);
        let saved = self.store.list(folder);
        let Some(unsaved) = self.unsaved_in(folder) else {
            return saved;
        };
        let mut entries = saved.unwrap_or_default();
        entries.retain(|entry| !unsaved.contains_key(&entry.name));
        entries.extend(unsaved.keys().map(|name| Entry { name: name.clone(), kind: Kind::File }));
        Ok(entries)
    }

    /// What `path` leads to, and its size in bytes.
    pub fn target(&self, path: &Path) -> io::Result<(Kind, u64)> {
        self.note(path);
        match self.unsaved_text(path) {
            Some(text) => Ok((Kind::File, text.len() as u64)),
            None => self.store.target(path),
        }
    }

    /// Whether `path` leads to anything.
    pub fn exists(&self, path: &Path) -> bool {
        self.target(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.target(path), Ok((Kind::File, _)))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.target(path), Ok((Kind::Folder, _)))
    }

    /// Whether `path` certainly leads to nothing, as opposed to being out of reach.
    pub fn is_absent(&self, path: &Path) -> bool {
        self.target(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    /// Whether anything is at `path`, if only a link that leads nowhere.
    pub fn has_entry(&self, path: &Path) -> bool {
        self.note(path);
        self.unsaved_text(path).is_some() || self.store.kind(path).is_ok()
    }

    pub fn is_link(&self, path: &Path) -> bool {
        matches!(self.store.kind(path), Ok(Kind::Link))
    }

    /// Whether `path` is a link that leads out of the repository of its folder.
    pub fn is_link_out(&self, path: &Path) -> bool {
        self.is_link(path) && self.leads_out(path)
    }

    /// `path` with every link resolved.
    pub fn real_path(&self, path: &Path) -> io::Result<AbsolutePath> {
        self.note(path);
        self.store.real_path(path).map(AbsolutePath)
    }

    /// The same, as it was when this run first asked.
    pub fn remembered_real_path(&self, path: &Path) -> io::Result<AbsolutePath> {
        self.note(path);
        self.repositories.real_path(path, &*self.store)
    }

    /// The [real path](Self::real_path) of a folder that exists, and the repository that it is in.
    pub fn locate(&self, folder: &Path) -> Option<(AbsolutePath, Repository)> {
        self.repositories.locate(&self.absolute(folder), &*self.store)
    }

    /// The checkout that `repository` lies in, as a submodule does.
    pub fn enclosing_checkout(&self, repository: &Repository) -> Option<Repository> {
        let (_, outer) = self.locate(repository.root.parent()?)?;
        outer.is_checkout.then_some(outer)
    }

    fn unsaved_in(&self, folder: &Path) -> Option<&BTreeMap<OsString, Arc<str>>> {
        if self.unsaved.is_empty() {
            return None;
        }
        self.unsaved.get(&self.absolute(folder))
    }

    fn unsaved_text(&self, path: &Path) -> Option<&str> {
        Some(self.unsaved_in(path.parent()?)?.get(path.file_name()?)?)
    }

    fn note(&self, path: &Path) {
        if let Some(record) = &self.record {
            record.lock().unwrap_or_else(PoisonError::into_inner).insert(self.absolute(path));
        }
    }
}

fn check_size(size: u64, limit: usize) -> io::Result<()> {
    if size > limit as u64 {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path_text;

    #[test]
    fn names_are_cleaned_and_relative_to_the_start() {
        let files = FileSystem::at("/absent/envs").unwrap();
        for (path, name) in [
            ("./dev/", "dev"),
            ("dev/..", "."),
            ("../envs/dev", "dev"),
            ("/absent/modules/net", "../modules/net"),
            ("../../../absent", ".."),
        ] {
            let relative = files.relative(Path::new(path));
            assert_eq!(path_text(&relative), name);
            for entry in ["envs", "absent", "other"] {
                let whole = files.relative(&Path::new(name).join(entry));
                assert_eq!(files.child(&relative, entry.as_ref()), whole);
            }
        }
    }

    #[test]
    fn unsaved_text_hides_the_saved_and_reads_are_recorded() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a"), "saved").unwrap();
        let mut files = FileSystem::at(folder.path()).unwrap().recording();
        files.set_text("./a".as_ref(), "edited");
        files.set_text("new/b".as_ref(), "");

        assert_eq!(files.read("a".as_ref(), 99).unwrap(), b"edited");
        assert_eq!(files.saved().read("a".as_ref(), 99).unwrap(), b"saved");
        assert_eq!(files.list("new".as_ref()).unwrap()[0].name, "b");
        assert!(!files.exists("c".as_ref()));
        let read = files.paths_read().into_iter().map(|path| files.relative(&path));
        let read = FxHashSet::from_iter(read.map(PathBuf::from));
        assert_eq!(read, ["a", "c", "new"].map(PathBuf::from).into_iter().collect());
    }
}
