//! Keeps the linted files from choosing a server on Windows.
//!
//! Windows contacts the server of `\\server\share`, and offers it the user's login, as soon as a
//! program looks at such a path. So a share is opened only if the user has named it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, io};

/// How the names of the variables start that may give rlint a path. Others, such as a commit's
/// message in CI, may be a stranger's text.
const PATH_VARIABLES: [&str; 3] = ["TFLINT_", "TF_DATA_DIR", "AWS_"];

/// Fails for a path on a share, or of a device, that the user has not named.
pub fn check_share(path: &Path) -> io::Result<()> {
    if cfg!(windows)
        && let Some(share) = share_of(&path.as_os_str().display().to_string())
        && !allowed().contains(&share)
    {
        let reason = "it is on a network share that the command line does not name";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
    }
    Ok(())
}

/// Lets the whole process open the share of `path`, which the user chose.
pub fn allow_share(path: &Path) {
    if cfg!(windows) {
        allowed().extend(share_of(&path.as_os_str().display().to_string()));
    }
}

fn allowed() -> MutexGuard<'static, BTreeSet<String>> {
    static ALLOWED: LazyLock<Mutex<BTreeSet<String>>> = LazyLock::new(|| {
        let variables = env::vars_os().filter(|(name, _)| {
            PATH_VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        });
        let folders = [env::current_dir().ok(), crate::home_folder(), Some(env::temp_dir())];
        let texts = (env::args_os().chain(variables.map(|(_, value)| value)))
            .chain(folders.into_iter().flatten().map(Into::into));
        Mutex::new(texts.filter_map(|text| share_in(&text.display().to_string())).collect())
    });
    ALLOWED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The share in a path, or in an argument such as `--config=PATH` or `--output=json:PATH`.
fn share_in(argument: &str) -> Option<String> {
    let starts = argument.match_indices(['=', ':']).map(|(at, _)| at + 1);
    [0].into_iter().chain(starts).find_map(|start| share_of(&argument[start..]))
}

/// One spelling of what a path starts with, unless that is a drive or nothing.
fn share_of(windows_path: &str) -> Option<String> {
    let path = windows_path.replace('/', r"\").to_lowercase();
    let rest = match [r"\\?\", r"\\.\", r"\??\"].iter().find_map(|it| path.strip_prefix(it)) {
        // From a drive, `..` would lead on to any device.
        Some(device) if device.split('\\').any(|part| part == "..") => return Some(path),
        Some(device) if matches!(device.as_bytes(), [_, b':', ..]) => return None,
        Some(device) => device.strip_prefix(r"unc\").unwrap_or(device),
        None => path.strip_prefix(r"\\")?,
    };
    Some(Vec::from_iter(rest.split('\\').take(2)).join(r"\"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_share_is_one_share() {
        for path in [
            r"\\Server\Code\main.tf",
            "//server/code",
            r"\/server/code/",
            r"\\?\UNC\server\code\a",
            r"\\.\unc\server\code",
            r"\??\UNC\server\code",
        ] {
            assert_eq!(share_of(path).as_deref(), Some(r"server\code"), "{path}");
        }
    }

    #[test]
    fn a_drive_or_a_relative_path_is_no_share() {
        for path in [r"C:\code", r"\\?\C:\code", r"\code", "code//a", "", "/"] {
            assert_eq!(share_of(path), None, "{path}");
        }
    }

    #[test]
    fn a_device_counts_as_a_share() {
        for path in [r"\\.\pipe\a", r"\\?\GLOBALROOT\Device\Mup\server", r"\\.\C:\..\UNC\server\a"]
        {
            assert!(share_of(path).is_some(), "{path}");
        }
    }

    #[test]
    fn a_flag_may_name_a_share() {
        assert_eq!(share_in(r"--config=\\server\code\a.hcl").as_deref(), Some(r"server\code"));
        assert_eq!(share_in(r"--config=C:\a.hcl"), None);
    }

    #[cfg(windows)]
    #[test]
    fn a_share_is_refused_until_it_is_allowed() {
        let path = Path::new(r"\\localhost\absent\main.tf");
        assert_eq!(check_share(path).unwrap_err().kind(), io::ErrorKind::PermissionDenied);
        let error = crate::FileSystem::current().unwrap().read(path, 1).unwrap_err();
        assert!(error.to_string().contains("network share"), "{error}");
        let error = crate::FileSystem::current().unwrap().list(path).err().unwrap();
        assert!(error.to_string().contains("network share"), "{error}");
        allow_share(Path::new("//LOCALHOST/absent"));
        check_share(path).unwrap();
    }
}
