//! What differs between the paths of Windows and those of Unix.
//!
//! Windows puts `\` between the parts of a path, and `\\?\` before one whose links are resolved.
//! Clippy refuses the methods of `Path` that would let either into a report or a baseline.

#![expect(clippy::disallowed_methods, reason = "these functions stand in for them")]

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::shares::{allow_share, check_share};

/// A path for a report, a message or a stored file, with `/` between its parts.
#[inline]
pub fn path_text(path: &Path) -> Cow<'_, str> {
    let text = path.to_string_lossy();
    // Elsewhere a backslash is a character like any other in a name.
    if cfg!(windows) { with_forward_slashes(&text).into() } else { text }
}

/// The absolute path with every link resolved, in a form that compares equal to a user's.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    check_share(path)?;
    let real = path.canonicalize()?;
    // A drive letter may stand for a share.
    allow_share(&real);
    // The standard library puts the prefix back where a long path needs it.
    if cfg!(windows)
        && let Some(text) = real.to_str()
    {
        return Ok(without_verbatim_prefix(text).into_owned().into());
    }
    Ok(real)
}

/// The user's folder. As for tflint and Git, `HOME` comes first on Windows too.
pub fn home_folder() -> Option<PathBuf> {
    env::var_os("HOME").filter(|home| !home.is_empty()).map(PathBuf::from).or_else(env::home_dir)
}

fn with_forward_slashes(windows_path: &str) -> String {
    without_verbatim_prefix(windows_path).replace('\\', "/")
}

/// A volume without a drive letter has no other name, so it keeps the prefix.
fn without_verbatim_prefix(windows_path: &str) -> Cow<'_, str> {
    if let Some(share) = windows_path.strip_prefix(r"\\?\UNC\") {
        return format!(r"\\{share}").into();
    }
    let has_drive = |rest: &&str| matches!(rest.as_bytes(), [_, b':', b'\\', ..]);
    windows_path.strip_prefix(r"\\?\").filter(has_drive).unwrap_or(windows_path).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_shown_with_forward_slashes_and_no_prefix() {
        for (path, shown) in [
            ("main.tf", "main.tf"),
            (r"..\modules/net\main.tf", "../modules/net/main.tf"),
            (r"C:\infra\main.tf", "C:/infra/main.tf"),
            (r"\\?\C:\infra\main.tf", "C:/infra/main.tf"),
            (r"\\?\C:\", "C:/"),
            (r"\\server\share\main.tf", "//server/share/main.tf"),
            (r"\\?\UNC\server\share\main.tf", "//server/share/main.tf"),
            (r"\\?\Volume{1}\main.tf", "//?/Volume{1}/main.tf"),
        ] {
            assert_eq!(with_forward_slashes(path), shown);
        }
    }

    #[test]
    fn a_backslash_separates_only_on_windows() {
        assert_eq!(path_text(r"a\b.tf".as_ref()), if cfg!(windows) { "a/b.tf" } else { r"a\b.tf" });
    }

    #[test]
    fn a_canonical_path_starts_as_the_current_folder_does() {
        let (real, current) = (canonical(".".as_ref()).unwrap(), env::current_dir().unwrap());
        assert_eq!(real.components().next(), current.components().next());
    }
}
