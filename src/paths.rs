//! File names as reports give them: cleaned, and relative to the folder where rlint started.
//!
//! The process never changes its folder, so such a name also opens the file.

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
        terraform::join(Path::new("."), self.0.join(path))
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
        }
    }
}
