//! The copy that is renamed over a user's file, so that a failure leaves the old one whole.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// Puts `text` in a hidden file beside `original`, with its owner and permissions. The copy goes
/// away if it is dropped.
pub fn stage(original: &Path, text: &str) -> io::Result<TempPath> {
    let folder = original.parent().unwrap_or(Path::new("."));
    let copy = tempfile::Builder::new().prefix(".rlint-").tempfile_in(folder);
    // The cause names the copy, whose random name means nothing to the user.
    let mut copy = copy.map_err(|cause| {
        io::Error::other(format!("no copy can be made in its folder: {}", cause.kind()))
    })?;
    let file = copy.as_file_mut();
    file.write_all(text.as_bytes())?;
    let old = original.metadata()?;
    keep_owner(file, &old);
    file.set_permissions(old.permissions())?;
    file.sync_all()?;
    Ok(copy.into_temp_path())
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
