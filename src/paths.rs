//! File names as reports give them: cleaned, and relative to the folder where rlint started.
//!
//! The process never changes its folder, so such a name also opens the file.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

/// The folder where rlint started.
#[derive(Clone, Debug)]
pub struct Start(PathBuf);

impl Start {
    pub fn current() -> io::Result<Self> {
        std::env::current_dir().map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        terraform::join(&self.0, path)
    }

    /// The name of `path` in reports; `.` for the starting folder itself.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let absolute = self.absolute(path);
        match pathdiff::diff_paths(&absolute, &self.0) {
            Some(relative) if relative == *"" => PathBuf::from("."),
            Some(relative) => relative,
            None => absolute,
        }
    }

    /// The name in reports of an entry of the folder that they call `folder`.
    pub fn child(&self, folder: &Path, name: &OsStr) -> PathBuf {
        let path = terraform::join(folder, name);
        // Only from above can a step down lead back into the starting folder.
        if folder.ends_with("..") { self.relative(&path) } else { path }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_are_cleaned_and_relative_to_the_start() {
        let start = Start("/repo/envs".into());
        for (path, name) in [
            ("./dev/", "dev"),
            ("dev/..", "."),
            ("../envs/dev", "dev"),
            ("/repo/modules/net", "../modules/net"),
            ("../../../repo", ".."),
        ] {
            assert_eq!(start.relative(Path::new(path)).to_str(), Some(name));
            for entry in ["envs", "repo", "other"] {
                let whole = start.relative(&Path::new(name).join(entry));
                assert_eq!(start.child(Path::new(name), entry.as_ref()), whole);
            }
        }
    }
}
