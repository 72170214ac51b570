//! The copy that is renamed over a user's file, so that a failure leaves the old one whole.

#[cfg(unix)]
mod signals;

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// A hidden file that goes away if it is dropped. A signal to end the process waits until then.
#[derive(Debug)]
pub(crate) struct Staged {
    // Fields are dropped in order, so the file is gone before a signal acts.
    copy: TempPath,
    #[cfg(unix)]
    _deferral: signals::Deferral,
}

impl Staged {
    pub(crate) fn persist(self, path: &Path) -> io::Result<()> {
        self.copy.persist(path).map_err(|failure| failure.error)
    }
}

/// Puts `text` in a hidden file beside `original`.
pub(crate) fn stage(original: &Path, text: &str) -> io::Result<Staged> {
    stage_with(original, |file| file.write_all(text.as_bytes()))
}

/// Has `write` fill a hidden file beside `original`, with its owner and permissions if it exists.
pub(crate) fn stage_with(
    original: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<Staged> {
    #[cfg(unix)]
    let deferral = signals::Deferral::start();
    let folder = original.parent().unwrap_or(Path::new("."));
    let old = original.metadata().ok();
    let mut builder = tempfile::Builder::new();
    builder.prefix(".rlint-");
    // The copy of an old file is private until it has that file's permissions.
    let copy = if old.is_some() {
        builder.tempfile_in(folder)
    } else {
        builder.make_in(folder, |path| File::create_new(path))
    };
    // The cause names the copy, whose random name means nothing to the user.
    let mut copy = copy.map_err(|cause| {
        io::Error::new(cause.kind(), format!("no copy can be made in its folder: {}", cause.kind()))
    })?;
    let file = copy.as_file_mut();
    write(file)?;
    if let Some(old) = old {
        keep_owner(file, &old);
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    Ok(Staged {
        copy: copy.into_temp_path(),
        #[cfg(unix)]
        _deferral: deferral,
    })
}

/// Only root can give a file away, and others can only choose among their groups.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, Some(old.uid()), None);
    _ = fchown(file, None, Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

#[test]
fn a_folder_that_takes_no_copy_is_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let error = stage(&folder.path().join("gone/main.tf"), "").unwrap_err().to_string();
    assert!(error.contains("in its folder") && !error.contains(".rlint-"), "{error}");
}
