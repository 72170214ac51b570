//! What Git ignores.

use std::io;
use std::path::Path;

use ignore::{IncrementalIgnore, WalkBuilder};

use crate::report::Error;

pub const FILE_NAME: &str = ".gitignore";

/// The rules for paths within the absolute folder `root`. They are read as they are needed, so
/// [`check_file`] in each folder beneath it before asking about what that holds.
pub fn rules_within(root: &Path) -> Result<Option<IncrementalIgnore>, Error> {
    check_files_upward(root)?;
    Ok(matcher(root))
}

fn matcher(root: &Path) -> Option<IncrementalIgnore> {
    WalkBuilder::new(root).hidden(false).ignore(false).build_matchers().pop()
}

/// [`check_file`] in the absolute `folder` and in all above it, whose rules apply too.
pub fn check_files_upward(folder: &Path) -> Result<(), Error> {
    folder.ancestors().try_for_each(check_file)
}

/// Refuses a folder's `.gitignore` that might be read for ever, such as a link to a device.
pub fn check_file(folder: &Path) -> Result<(), Error> {
    let path = folder.join(FILE_NAME);
    let is_empty = || path.canonicalize().is_ok_and(|real| real == *"/dev/null");
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() && !metadata.is_dir() && !is_empty() => {
            Err(Error::io("read", &path, &io::Error::other("it is not a regular file")))
        }
        _ => Ok(()),
    }
}

/// Whether Git ignores the file at the absolute `path`.
pub fn covers(path: &Path) -> bool {
    let ignored = terraform::repository_of(path).and_then(|root| {
        check_files_upward(path.parent()?).ok()?;
        let within = path.strip_prefix(root).ok()?;
        Some(matcher(root)?.matched(within, false).is_ignore())
    });
    ignored == Some(true)
}
