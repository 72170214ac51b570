//! Regular expressions in Go's syntax (RE2), which Terraform and tflint's configuration use.
//!
//! The `regex` crates match the same way but read patterns differently: their `\d`, `\w` and `\b` cover all of
//! Unicode, they nest classes, and they refuse a literal `{`. So a pattern is first rewritten in their syntax.
//!
//! Patterns and texts are untrusted, so compiling and searching are both paid for from a [`Budget`].

mod cost;
mod search;
mod translate;

use regex_automata::nfa::thompson::NFA;

use crate::value::{self, Budget};
pub(super) use search::Match;
use search::{FirstBytes, Matches};
use translate::translate;

/// Why a pattern gives no regular expression. The message never quotes the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    /// Go refuses the pattern too.
    #[error("{0}")]
    Invalid(&'static str),
    /// Go may accept the pattern, but it would take too much time or memory here.
    #[error("the pattern is too large")]
    TooLarge,
}

/// Compiles a pattern as Go's `regexp.Compile` does, if that takes little enough work.
pub fn compile(pattern: &str) -> Result<Pattern, PatternError> {
    Pattern::new(pattern, &Budget::default()).unwrap_or(Err(PatternError::TooLarge))
}

/// A compiled pattern.
#[derive(Debug)]
pub struct Pattern {
    automaton: NFA,
    first_bytes: FirstBytes,
    /// One entry for each group, from group 1. In Go, names may repeat or start with a digit.
    pub(super) names: Vec<Option<String>>,
    /// What each stage of compiling it was charged.
    pub(super) charges: Vec<usize>,
}

impl Pattern {
    /// Pays for each stage before it runs. The outer error is that of the budget.
    pub(super) fn new(source: &str, budget: &Budget) -> value::Result<Result<Self, PatternError>> {
        let mut charges = Vec::new();
        let mut refusal = Ok(());
        let compiled = Self::in_stages(source, &mut |cost| {
            if cost > cost::LARGEST_STAGE {
                return Err(PatternError::TooLarge);
            }
            charges.push(cost);
            refusal = budget.charge(cost);
            refusal.as_ref().copied().map_err(|_| PatternError::TooLarge)
        });
        refusal?;
        Ok(compiled.map(|pattern| Self { charges, ..pattern }))
    }

    fn in_stages(
        source: &str,
        pay: &mut dyn FnMut(usize) -> Result<(), PatternError>,
    ) -> Result<Self, PatternError> {
        pay(cost::of_reading(source))?;
        let translation = translate(source)?;
        pay(translation.classes.cost())?;
        // The translator has checked the syntax, so only a limit is left to fail.
        let tree = regex_syntax::parse(&translation.text).map_err(|_| PatternError::TooLarge)?;
        pay(cost::of_building(&tree))?;
        let automaton =
            NFA::compiler().build_from_hir(&tree).map_err(|_| PatternError::TooLarge)?;
        let first_bytes = FirstBytes::of(&automaton);
        Ok(Self { automaton, first_bytes, names: translation.names, charges: Vec::new() })
    }

    /// Whether the pattern is found in `text`; nothing if it takes too much work to tell.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        Matches::new(self, text, &Budget::default()).exist().ok()
    }

    /// The matches that do not overlap, from the left. An error of the budget ends them.
    pub(super) fn find_all<'a, 't>(&'a self, text: &'t str, budget: &'a Budget) -> Matches<'a, 't> {
        Matches::new(self, text, budget)
    }

    /// In bytes.
    pub fn memory_usage(&self) -> usize {
        size_of::<Self>() + self.automaton.memory_usage()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
        let (pattern, budget) = (compile(pattern).unwrap(), Budget::default());
        let found = pattern.find_all(text, &budget).next();
        found.and_then(|found| found.unwrap().group(0))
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
    fn folding_the_case_of_a_wide_class_is_costly() {
        let cost = |pattern| compile(pattern).unwrap().charges.iter().sum::<usize>();
        assert!(cost("(?i)[^a-z]") < 100_000);
        assert!(cost(r"[\x{0}-\x{10FFFF}]") < 100_000);
        for wide in [r"(?i)[\x{0}-\x{10FFFF}]", r"(?i:[\W_])", r"(?i)\p{Any}", "(?i)[[:^digit:]1]"]
        {
            assert!(cost(wide) > 1_000_000, "{wide}");
        }
    }

    #[test]
    fn a_huge_pattern_is_not_called_invalid() {
        assert_eq!(compile(&r"\pL{1000}".repeat(9)).err(), Some(PatternError::TooLarge));
    }
}
