//! Reads a snapshot as the disk is read.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::PoisonError;

use files::{Entry, GIT_FOLDER, Kind, Store};
use gix::bstr::ByteSlice;
use gix::index::entry::Stat;

use crate::Failure;
use crate::snapshot::{Blob, EXACT_STAT, IGNORE_FILE, Node, Snapshot};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Where what is at a path comes from.
#[derive(Clone, Copy)]
enum Source<'s> {
    Commit(&'s Node),
    /// The disk, with all beneath it. It need not exist.
    Today,
    /// A folder that the commit lacks, with only what is taken as it is today.
    Remnant,
}

impl Snapshot {
    /// The path without links, but for a last one unless it `follows`.
    fn find(&self, path: &Path, follows: bool) -> io::Result<(PathBuf, Source<'_>)> {
        self.resolve(&self.start.join(path), follows, &mut 0)
    }

    fn resolve(
        &self,
        path: &Path,
        follows: bool,
        links: &mut usize,
    ) -> io::Result<(PathBuf, Source<'_>)> {
        let mut steps = path.components();
        let (real, source) = match (self.in_commit(path), steps.next_back()) {
            (Some(source), _) => (path.to_owned(), source),
            (None, Some(Component::Normal(name))) => {
                let (folder, around) = self.resolve(steps.as_path(), true, links)?;
                let real = folder.join(name);
                match self.moved_along(&folder, name) {
                    Some(moved) => (moved, Source::Today),
                    None => self.look(&real, around).map(|source| (real, source))?,
                }
            }
            (None, Some(Component::ParentDir)) => {
                let (folder, _) = self.resolve(steps.as_path(), true, links)?;
                return self.resolve(folder.parent().unwrap_or(&folder), true, links);
            }
            (None, _) => return Ok((path.to_owned(), Source::Today)),
        };
        let target = match source {
            _ if !follows => return Ok((real, source)),
            Source::Commit(Node::Link(blob)) => {
                self.noted(blob.checkout.blob(blob.id))?.to_path_lossy().into_owned()
            }
            Source::Today if self.today.kind(&real)? == Kind::Link => real.read_link()?,
            _ => return Ok((real, source)),
        };
        *links += 1;
        if *links > MAX_LINKS {
            return Err(io::Error::other("its path has too many links"));
        }
        self.resolve(&real.parent().unwrap_or(&real).join(target), true, links)
    }

    fn in_commit(&self, path: &Path) -> Option<Source<'_>> {
        Some(match self.nodes.get(path.as_os_str())? {
            Node::Today => Source::Today,
            node => Source::Commit(node),
        })
    }

    /// Today's path of an ignored entry of a folder that has moved.
    fn moved_along(&self, folder: &Path, name: &OsStr) -> Option<PathBuf> {
        let moved = self.moved_folders.get(folder.as_os_str())?.join(name);
        let source = self.untracked(&moved, self.today.kind(&moved).ok()?)?;
        (matches!(source, Source::Today) && self.in_commit(&folder.join(name)).is_none())
            .then_some(moved)
    }

    /// `around` is the source of its folder.
    fn look(&self, real: &Path, around: Source) -> io::Result<Source<'_>> {
        if let Some(source) = self.in_commit(real) {
            return Ok(source);
        }
        let source = match around {
            Source::Commit(Node::File(_)) => return Err(ErrorKind::NotADirectory.into()),
            Source::Today => self.beneath_ignored(real),
            _ => self.untracked(real, self.today.kind(real)?),
        };
        source.ok_or(ErrorKind::NotFound.into())
    }

    fn beneath_ignored(&self, real: &Path) -> Option<Source<'_>> {
        let is_new = self.added.contains(real.as_os_str()) && !self.is_kept(real);
        if is_new { None } else { Some(Source::Today) }
    }

    fn is_kept(&self, real: &Path) -> bool {
        real.ends_with(GIT_FOLDER)
            || real.ends_with(IGNORE_FILE)
            || self.kept.contains(real.as_os_str())
    }

    /// For what is on disk and not in the commit.
    fn untracked(&self, real: &Path, kind: Kind) -> Option<Source<'_>> {
        if self.is_kept(real) {
            Some(Source::Today)
        } else if self.added.contains(real.as_os_str()) {
            None
        } else if (self.selection.is_ignored)(real, kind == Kind::Folder) {
            Some(Source::Today)
        } else if kind == Kind::Folder && self.is_remnant(real) {
            Some(Source::Remnant)
        } else {
            None
        }
    }

    fn is_remnant(&self, folder: &Path) -> bool {
        let known = || self.remnants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&is_remnant) = known().get(folder.as_os_str()) {
            return is_remnant;
        }
        let is_remnant = !self.untracked_entries(folder).is_empty();
        known().insert(folder.into(), is_remnant);
        is_remnant
    }

    fn untracked_entries(&self, folder: &Path) -> Vec<Entry> {
        let mut entries = self.today.list(folder).unwrap_or_default();
        entries.retain(|entry| {
            let path = folder.join(&entry.name);
            self.in_commit(&path).is_none() && self.untracked(&path, entry.kind).is_some()
        });
        entries
    }

    fn noted<T>(&self, result: Result<T, Failure>) -> io::Result<T> {
        result.map_err(|failure| io::Error::other(self.failure.get_or_init(|| failure).clone()))
    }
}

impl Blob {
    /// An unchanged file is read from the disk. That is quicker, and gives what a filter such as
    /// git-crypt made of the object.
    fn size_on_disk(&self, real: &Path) -> Option<u64> {
        *self.unchanged_size.get_or_init(|| {
            let staged = self.stat?;
            let metadata = gix::index::fs::Metadata::from_path_no_follow(real).ok()?;
            let is_unchanged = staged.matches(&Stat::from_fs(&metadata).ok()?, EXACT_STAT);
            (is_unchanged && metadata.is_file()).then(|| metadata.len())
        })
    }
}

impl Store for Snapshot {
    fn target(&self, path: &Path) -> io::Result<(Kind, u64)> {
        match self.find(path, true)? {
            (real, Source::Today) => self.today.target(&real),
            (real, Source::Commit(Node::File(blob))) => match blob.size_on_disk(&real) {
                Some(size) => Ok((Kind::File, size)),
                None => Ok((Kind::File, self.noted(blob.checkout.size(blob.id))?)),
            },
            _ => Ok((Kind::Folder, 0)),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        match self.find(path, false)? {
            (real, Source::Today) => self.today.kind(&real),
            (_, Source::Commit(Node::File(_))) => Ok(Kind::File),
            (_, Source::Commit(Node::Link(_))) => Ok(Kind::Link),
            _ => Ok(Kind::Folder),
        }
    }

    fn read(&self, path: &Path, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
        match self.find(path, true)? {
            (real, Source::Commit(Node::File(blob))) if blob.size_on_disk(&real).is_none() => {
                let mut bytes = self.noted(blob.checkout.blob(blob.id))?;
                bytes.truncate(usize::try_from(limit).unwrap_or(usize::MAX));
                Ok(bytes)
            }
            (real, Source::Today | Source::Commit(Node::File(_))) => {
                self.today.read(&real, expected, limit)
            }
            _ => Err(ErrorKind::IsADirectory.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        match self.find(folder, true)? {
            (real, Source::Today) => {
                let mut entries = self.today.list(&real)?;
                entries.retain(|entry| self.beneath_ignored(&real.join(&entry.name)).is_some());
                Ok(entries)
            }
            (real, Source::Remnant) => Ok(self.untracked_entries(&real)),
            (real, Source::Commit(Node::Folder(tracked))) => {
                let mut entries = self.untracked_entries(&real);
                if let Some(moved) = self.moved_folders.get(real.as_os_str()) {
                    entries = self.today.list(moved).unwrap_or_default();
                    entries.retain(|entry| self.moved_along(&real, &entry.name).is_some());
                }
                entries.extend_from_slice(tracked);
                Ok(entries)
            }
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.find(path, true)?.0)
    }
}
