//! What Git ignores. The `ignore` crate reads the rules from the disk itself.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use diagnostic::Error;
use files::{AbsolutePath, FileSystem, Kind};
use ignore::{IncrementalIgnore, WalkBuilder};
use rustc_hash::FxHashMap;

pub(super) const FILE_NAME: &str = ".gitignore";

/// The rules for paths within `root`. They are read as they are needed, so [`check_file`] in each
/// folder beneath it before asking about what that holds.
pub(super) fn rules_within(
    files: &FileSystem,
    root: &AbsolutePath,
) -> Result<Option<IncrementalIgnore>, Error> {
    check_files_upward(files, root)?;
    Ok(WalkBuilder::new(root).hidden(false).ignore(false).build_matchers().pop())
}

/// [`check_file`] in `folder` and in all above it, whose rules apply too.
fn check_files_upward(files: &FileSystem, folder: &AbsolutePath) -> Result<(), Error> {
    folder.ancestors().try_for_each(|above| check_file(files, above))
}

/// Refuses a folder's `.gitignore` that might be read for ever, such as a link to a device.
pub(super) fn check_file(files: &FileSystem, folder: &Path) -> Result<(), Error> {
    let path = folder.join(FILE_NAME);
    let is_empty = || files.real_path(&path).is_ok_and(|real| *real == *"/dev/null");
    match files.target(&path) {
        Ok((Kind::Special, _)) if !is_empty() => {
            Err(Error::io("read", &path, &io::Error::other("it is not a regular file")))
        }
        _ => Ok(()),
    }
}

/// The rules of each checkout that one run asks about.
#[derive(Default)]
pub(crate) struct GitIgnores(Mutex<FxHashMap<AbsolutePath, Option<IncrementalIgnore>>>);

impl GitIgnores {
    pub(crate) fn cover(&self, files: &FileSystem, file: &AbsolutePath) -> bool {
        let (Some((folder, repository)), Some(name)) =
            (files.locate(&file.folder()), file.file_name())
        else {
            return false;
        };
        if !repository.is_checkout || check_files_upward(files, &folder).is_err() {
            return false;
        }
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let rules = known.entry(repository.root.clone());
        let rules = rules.or_insert_with_key(|root| rules_within(files, root).ok().flatten());
        match (rules, folder.join(name).strip_prefix(&repository.root)) {
            (Some(rules), Ok(within)) => rules.matched(within, false).is_ignore(),
            _ => false,
        }
    }
}
