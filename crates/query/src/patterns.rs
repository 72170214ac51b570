//! Regular expressions, compiled once for all modules and plugins.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;
use terraform::functions::go_regex::{self, Pattern, PatternError};

/// What a plugin can make the host keep. It is more than the official rulesets use.
const MAX_BYTES: usize = 128 << 20;

type Compiled = Result<Pattern, PatternError>;
type Slot = Arc<OnceLock<Compiled>>;

#[derive(Default)]
struct Kept {
    slots: FxHashMap<String, Slot>,
    bytes: usize,
}

fn kept() -> MutexGuard<'static, Kept> {
    static KEPT: LazyLock<Mutex<Kept>> = LazyLock::new(Mutex::default);
    KEPT.lock().expect("nothing panics with the lock")
}

/// Whether `pattern` is found in `text`; nothing if it takes too much work to tell.
pub(crate) fn matches(pattern: &str, text: &str) -> Result<Option<bool>, String> {
    match slot(pattern).get_or_init(|| compile(pattern)) {
        Ok(compiled) => Ok(compiled.is_match(text)),
        Err(PatternError::TooLarge) => Ok(None),
        Err(error) => Err(format!("`{pattern}` is not a regular expression: {error}")),
    }
}

/// Compiling happens outside the lock, so that other patterns do not wait for it.
fn slot(pattern: &str) -> Slot {
    let mut kept = kept();
    if kept.bytes > MAX_BYTES {
        *kept = Kept::default();
    }
    kept.slots.entry(pattern.into()).or_default().clone()
}

fn compile(pattern: &str) -> Compiled {
    let compiled = go_regex::compile(pattern);
    let size = compiled.as_ref().map_or(size_of::<Compiled>(), Pattern::memory_usage);
    kept().bytes += size + pattern.len();
    compiled
}

#[test]
fn patterns_are_dropped_once_they_take_too_much_memory() {
    const LARGE: &str = r"\pL{9}";
    kept().bytes = MAX_BYTES - (50 << 10);
    assert_eq!(matches(LARGE, "a"), Ok(Some(false)));
    assert_eq!(matches("a", "a"), Ok(Some(true)));
    assert!(!kept().slots.contains_key(LARGE));
}

#[test]
fn a_question_that_takes_too_much_work_has_no_answer() {
    let pattern = "(a|b)*a(a|b){999}(a|b){999}(a|b){999}c";
    assert_eq!(matches(pattern, "abba"), Ok(Some(false)));
    assert_eq!(matches(pattern, &"abba".repeat(1 << 18)), Ok(None));
    assert_eq!(matches(&r"(?i)[\x{0}-\x{10FFFF}]?".repeat(2000), "a"), Ok(None));
}
