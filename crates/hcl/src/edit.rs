//! Changes to a file's text.

use std::collections::{BTreeMap, BTreeSet};

use crate::Span;

/// Replaces the bytes of `span` by `text`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: u32, text: impl Into<String>) -> Self {
        Self::replace(Span { start: at, end: at }, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Edits of one text that do not overlap.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    edits: BTreeMap<Span, String>,
    claimed: BTreeSet<Span>,
}

impl Patch {
    /// Takes all of `edits`, or none. Together they claim the text from the first to the last,
    /// since what they put around a piece of it may be wrong once that piece changes.
    pub fn add(&mut self, edits: &[Edit]) -> bool {
        let mut spans: Vec<_> = edits.iter().map(|edit| edit.span).collect();
        spans.sort_unstable();
        let (Some(first), Some(&last)) = (spans.first(), spans.last()) else {
            return true;
        };
        let claim = first.to(last);
        let (before, after) =
            (self.claimed.range(..claim).next_back(), self.claimed.range(claim..).next());
        let is_free = spans.is_sorted_by(|&earlier, &later| precedes(earlier, later))
            && before.is_none_or(|&before| precedes(before, claim))
            && after.is_none_or(|&after| precedes(claim, after))
            && !spans.iter().any(|span| self.edits.contains_key(span));
        if is_free {
            self.claimed.insert(claim);
            self.edits.extend(edits.iter().map(|edit| (edit.span, edit.text.clone())));
        }
        is_free
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The spans that are replaced, in order, each with its new text.
    pub fn edits(&self) -> impl Iterator<Item = (Span, &str)> {
        self.edits.iter().map(|(&span, text)| (span, text.as_str()))
    }

    pub fn apply(&self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for (span, replacement) in self.edits() {
            result.extend([&text[copied..span.start as usize], replacement]);
            copied = span.end as usize;
        }
        result + &text[copied..]
    }

    /// Tells where a byte of the patched text was in the old one. New text counts as being at the
    /// start of what it replaced.
    pub(crate) fn origins(&self) -> impl Fn(u32) -> u32 + use<> {
        let mut last = (Span::default(), Span::default());
        let mut moves = vec![last];
        for (old, text) in self.edits() {
            let start = last.1.end + (old.start - last.0.end);
            last = (old, Span { start, end: start + text.len() as u32 });
            moves.push(last);
        }
        move |offset| {
            let (old, new) = moves[moves.partition_point(|(_, new)| new.start <= offset) - 1];
            offset.checked_sub(new.end).map_or(old.start, |past| old.end + past)
        }
    }
}

/// Leaves out an edit that clashes with an earlier one.
impl FromIterator<Edit> for Patch {
    fn from_iter<I: IntoIterator<Item = Edit>>(edits: I) -> Self {
        let mut patch = Self::default();
        for edit in edits {
            patch.add(&[edit]);
        }
        patch
    }
}

/// Of two insertions at one place, nothing says which comes first.
fn precedes(earlier: Span, later: Span) -> bool {
    earlier.end <= later.start && earlier != later
}
