//! Keeps a test apart from the machine that it runs on. Several test programs share this file.

use std::env;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A folder whose path is its real one. That of temporary files has a link on macOS, and may have
/// a short name on Windows.
pub(crate) fn folder() -> TempDir {
    TempDir::new_in(files::canonical(&env::temp_dir()).unwrap()).unwrap()
}

/// rlint with none of the user's variables, and with `home` as the home folder.
pub(crate) fn rlint(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rlint"));
    command.env_clear().env("HOME", home);
    if cfg!(windows) {
        // Windows opens no socket without `SYSTEMROOT`, and Wine logs without `WINEDEBUG`.
        let needed = ["SYSTEMROOT", "WINEDEBUG"].map(|name| Some((name, env::var_os(name)?)));
        command.envs(needed.into_iter().flatten()).env("USERPROFILE", home);
    }
    command
}
