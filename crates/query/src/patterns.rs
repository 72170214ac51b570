//! Regular expressions, compiled once for all modules and plugins.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use terraform::functions::go_regex::{self, PatternError};

/// More than the official rulesets have, and a bound on what a plugin can make the host keep.
const MAX_KEPT: usize = 1024;

type Slot = Arc<OnceLock<Result<Regex, PatternError>>>;

static COMPILED: LazyLock<Mutex<FxHashMap<String, Slot>>> = LazyLock::new(Mutex::default);

/// Whether `pattern` is found in `text`; nothing if it is too large to try.
pub fn matches(pattern: &str, text: &str) -> Result<Option<bool>, String> {
    match slot(pattern).get_or_init(|| go_regex::compile(pattern)) {
        Ok(regex) => Ok(Some(regex.is_match(text))),
        Err(PatternError::TooLarge) => Ok(None),
        Err(error) => Err(format!("`{pattern}` is not a regular expression: {error}")),
    }
}

/// Compiling happens outside the lock, so that other patterns do not wait for it.
fn slot(pattern: &str) -> Slot {
    let mut compiled = COMPILED.lock().expect("nothing panics with the lock");
    if compiled.len() > MAX_KEPT {
        compiled.clear();
    }
    compiled.entry(pattern.into()).or_default().clone()
}
