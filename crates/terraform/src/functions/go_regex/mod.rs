//! Regular expressions in Go's syntax (RE2), which Terraform and tflint's configuration use.
//!
//! The `regex` crate matches the same way but reads patterns differently: its `\d`, `\w` and `\b` cover all of
//! Unicode, it nests classes, and it refuses a literal `{`. So a pattern is first rewritten in its syntax.

mod translate;

use regex::{Regex, RegexBuilder};

use translate::translate;

const MAX_SIZE: usize = 10 << 20;

/// Why a pattern gives no regular expression. The message never quotes the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    /// Go refuses the pattern too.
    #[error("{0}")]
    Invalid(&'static str),
    /// Go may accept the pattern, but it would take too much memory here.
    #[error("the pattern is too large")]
    TooLarge,
}

/// Compiles a pattern as Go's `regexp.Compile` does. Groups keep their numbers, but not their names.
pub fn compile(pattern: &str) -> Result<Regex, PatternError> {
    compile_within(pattern, MAX_SIZE)
}

/// The same, if the result takes at most `size` bytes.
pub fn compile_within(pattern: &str, size: usize) -> Result<Regex, PatternError> {
    Pattern::new(pattern, size).map(|pattern| pattern.regex)
}

/// A compiled pattern and its group names, which in Go may repeat or start with a digit.
pub(super) struct Pattern {
    pub regex: Regex,
    /// One entry for each group, from group 1.
    pub names: Vec<Option<String>>,
    /// The bytes within which it compiled.
    pub size: usize,
}

impl Pattern {
    pub fn new(pattern: &str, size: usize) -> Result<Self, PatternError> {
        let (translated, names) = translate(pattern)?;
        match RegexBuilder::new(&translated).size_limit(size).build() {
            Ok(regex) => Ok(Self { regex, names, size }),
            // The translator has checked the syntax, so only a limit is left to fail.
            Err(_) => Err(PatternError::TooLarge),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
        compile(pattern).unwrap().find(text).map(|found| found.as_str())
    }

    #[test]
    fn short_classes_are_ascii() {
        assert_eq!(find(r"\w+", "über"), Some("ber"));
        assert_eq!(find(r"\d", "٣"), None);
        assert_eq!(find(r"\s", "\u{b}\u{a0}"), None);
        assert_eq!(find(r"[^\W]+", "über"), Some("ber"));
        assert_eq!(find(r"\bb.", "über"), Some("be"));
        assert_eq!(find(r"\Be.", "über"), Some("er"));
    }

    #[test]
    fn what_is_an_operator_only_in_rust_is_text() {
        for text in ["a{", "a{,3}", "{x}", "a{01}", "a]", "a}"] {
            assert_eq!(find(text, text), Some(text));
        }
        assert_eq!(find("[a&&b]+", "a&b"), Some("a&b"));
        assert_eq!(find("[[a]+", "[a]"), Some("[a"));
        assert_eq!(find("[]~~-]+", "]~-"), Some("]~-"));
        assert_eq!(find(r"\<a\>", "<a>"), Some("<a>"));
        assert_eq!(find(r"[\w-.]+", "a-b.c"), Some("a-b.c"));
    }

    #[test]
    fn escapes_and_flags() {
        assert_eq!(find(r"\Qa.b\E+", "axb a.bb"), Some("a.bb"));
        assert_eq!(find(r"\101\x42\x{43}", "ABC"), Some("ABC"));
        assert_eq!(find(r"\p{^Greek}\pL\p{Any}", "αbγ!"), Some("bγ!"));
        assert_eq!(find("(?ii)a(?-i:b)(?)", "AB Ab"), Some("Ab"));
        assert_eq!(find("(?P<1>a)(?<1>b)", "ab"), Some("ab"));
    }

    #[test]
    fn what_go_refuses_is_invalid() {
        let patterns = r"( ) [ [] a** a{2}{3} * a{3,2} a{1001} (?=a) (?<!a) (?x) (?-) \1 \Z \e \u0041 \ [z-a] [a-\d] [[:x:]] \p{x} \p{Alphabetic}";
        for pattern in patterns.split(' ') {
            assert!(matches!(compile(pattern), Err(PatternError::Invalid(_))), "{pattern}");
        }
    }

    #[test]
    fn a_huge_pattern_is_not_called_invalid() {
        assert_eq!(compile(&r"\pL{1000}".repeat(9)).err(), Some(PatternError::TooLarge));
    }
}
