//! Reads the environment, which is the user's and so is trusted.

use std::env;
use std::path::PathBuf;

/// An environment variable that is set and not empty.
pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// The value of the first of `names` that is set.
pub(crate) fn first_variable(names: &[&str]) -> Option<String> {
    names.iter().copied().find_map(variable)
}

/// Both providers take `~` at the start of a path for the home folder.
pub(crate) fn expand_home(path: &str) -> PathBuf {
    let path = PathBuf::from(path);
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}
