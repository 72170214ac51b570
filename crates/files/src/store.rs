//! Where saved files are.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::portable::canonical;
use crate::shares::check_share;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, a device or a socket.
    Special,
}

/// One name in a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: OsString,
    pub kind: Kind,
}

/// Saved files. A relative path starts in the folder where rlint started.
pub trait Store: Send + Sync {
    /// What `path` leads to, and its size in bytes.
    fn target(&self, path: &Path) -> io::Result<(Kind, u64)>;

    /// What is at `path` itself, which may be a link.
    fn kind(&self, path: &Path) -> io::Result<Kind>;

    /// The contents of a regular file that is no link and has at most `limit` bytes, if the store
    /// can get them sooner than by asking what `path` is and then reading it.
    fn read_plain(&self, _path: &Path, _limit: u64) -> Option<Vec<u8>> {
        None
    }

    /// The first `limit` bytes. `expected` is how many there probably are.
    fn read(&self, path: &Path, expected: u64, limit: u64) -> io::Result<Vec<u8>>;

    /// The entries of a folder, in no order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// The absolute path with every link resolved.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;
}

pub struct Disk {
    /// Empty for the process's folder, from which the system finds a path soonest.
    pub(crate) base: PathBuf,
}

impl Disk {
    fn locate<'p>(&self, path: &'p Path) -> io::Result<Cow<'p, Path>> {
        check_share(path)?;
        Ok(if self.base.as_os_str().is_empty() { path.into() } else { self.base.join(path).into() })
    }
}

impl From<FileType> for Kind {
    fn from(file_type: FileType) -> Self {
        if file_type.is_file() {
            Self::File
        } else if file_type.is_dir() {
            Self::Folder
        } else if file_type.is_symlink() {
            Self::Link
        } else {
            Self::Special
        }
    }
}

impl Store for Disk {
    fn target(&self, path: &Path) -> io::Result<(Kind, u64)> {
        let metadata = fs::metadata(self.locate(path)?)?;
        Ok((metadata.file_type().into(), metadata.len()))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(fs::symlink_metadata(self.locate(path)?)?.file_type().into())
    }

    /// The system looks the path up once. The flags refuse a link, and do not wait for a pipe.
    #[cfg(unix)]
    fn read_plain(&self, path: &Path, limit: u64) -> Option<Vec<u8>> {
        use std::os::unix::fs::OpenOptionsExt;

        let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY;
        let mut file =
            File::options().read(true).custom_flags(flags).open(self.locate(path).ok()?).ok()?;
        let size = file.metadata().ok().filter(|it| it.is_file() && it.len() <= limit)?.len();
        let mut bytes = vec![0; usize::try_from(size).ok()?];
        file.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }

    fn read(&self, path: &Path, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(usize::try_from(expected).unwrap_or(0));
        File::open(self.locate(path)?)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entries = fs::read_dir(self.locate(folder)?)?.map(|entry| {
            let entry = entry?;
            Ok(Entry { name: entry.file_name(), kind: entry.file_type()?.into() })
        });
        entries.collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        canonical(&self.locate(path)?)
    }
}

/// A store that holds nothing.
pub(crate) struct Nowhere;

impl Store for Nowhere {
    fn target(&self, _: &Path) -> io::Result<(Kind, u64)> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn kind(&self, _: &Path) -> io::Result<Kind> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn read(&self, _: &Path, _: u64, _: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn list(&self, _: &Path) -> io::Result<Vec<Entry>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn real_path(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::NotFound.into())
    }
}
