//! Regular expressions, compiled once for all modules and plugins.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use terraform::functions::go_regex::{self, PatternError};

/// What a plugin can make the host keep, in small patterns. It is more than the official rulesets use.
const MAX_WEIGHT: usize = 4096;
const SMALL_BYTES: usize = 128 << 10;
/// How many small patterns the largest equals.
const LARGE_WEIGHT: usize = 80;

type Slot = Arc<OnceLock<Result<Regex, PatternError>>>;

#[derive(Default)]
struct Kept {
    slots: FxHashMap<String, Slot>,
    weight: usize,
}

fn kept() -> MutexGuard<'static, Kept> {
    static KEPT: LazyLock<Mutex<Kept>> = LazyLock::new(Mutex::default);
    KEPT.lock().expect("nothing panics with the lock")
}

/// Whether `pattern` is found in `text`; nothing if it is too large to try.
pub fn matches(pattern: &str, text: &str) -> Result<Option<bool>, String> {
    match slot(pattern).get_or_init(|| compile(pattern)) {
        Ok(regex) => Ok(Some(regex.is_match(text))),
        Err(PatternError::TooLarge) => Ok(None),
        Err(error) => Err(format!("`{pattern}` is not a regular expression: {error}")),
    }
}

/// Compiling happens outside the lock, so that other patterns do not wait for it.
fn slot(pattern: &str) -> Slot {
    let mut kept = kept();
    if kept.weight > MAX_WEIGHT {
        *kept = Kept::default();
    }
    kept.slots.entry(pattern.into()).or_default().clone()
}

fn compile(pattern: &str) -> Result<Regex, PatternError> {
    let (compiled, weight) = match go_regex::compile_within(pattern, SMALL_BYTES) {
        Err(PatternError::TooLarge) => (go_regex::compile(pattern), LARGE_WEIGHT),
        small => (small, 1),
    };
    kept().weight += weight + pattern.len() / SMALL_BYTES;
    compiled
}

#[test]
fn a_large_pattern_counts_as_many() {
    const LARGE: &str = r"\pL{9}";
    kept().weight = MAX_WEIGHT - LARGE_WEIGHT / 2;
    assert_eq!(matches(LARGE, "a"), Ok(Some(false)));
    assert_eq!(matches("a", "a"), Ok(Some(true)));
    assert!(!kept().slots.contains_key(LARGE));
}
