//! A list of valid values, used in place as the lines of a text.

use std::cell::OnceCell;
use std::str::Lines;

pub(crate) struct List<'a> {
    text: &'a str,
    count: OnceCell<usize>,
}

impl<'a> List<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, count: OnceCell::new() }
    }

    pub(crate) fn lines(&self) -> Lines<'a> {
        self.text.lines()
    }

    pub(crate) fn count(&self) -> usize {
        *self.count.get_or_init(|| self.lines().count())
    }

    /// Searching the whole text is many times faster than splitting it into lines.
    pub(crate) fn has(&self, value: &str) -> bool {
        self.text.match_indices(value).any(|(at, _)| {
            let (before, rest) = self.text.split_at(at);
            (at == 0 || before.ends_with('\n')) && rest.lines().next() == Some(value)
        })
    }
}

#[test]
fn only_whole_lines_are_found() {
    for text in ["", "a", "ab\nb\n", "ba\r\naa\r\n\r\na"] {
        for value in ["", "a", "b", "ab", "aa", "ab\nb", "aa\r"] {
            assert_eq!(List::new(text).has(value), text.lines().any(|it| it == value), "{value:?}");
        }
    }
}
