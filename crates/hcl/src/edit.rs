//! Changes to a file's text.

use std::collections::BTreeMap;

use crate::Span;

/// Replaces the bytes of `span` by `text`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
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
pub struct Patch(BTreeMap<Span, String>);

impl Patch {
    /// Takes all of `edits`, or none if one of them clashes with another.
    pub fn add(&mut self, edits: &[Edit]) -> bool {
        for (index, edit) in edits.iter().enumerate() {
            if self.clashes(edit.span) {
                for added in &edits[..index] {
                    self.0.remove(&added.span);
                }
                return false;
            }
            self.0.insert(edit.span, edit.text.clone());
        }
        true
    }

    /// Two insertions at one place clash too, since nothing says which comes first.
    fn clashes(&self, span: Span) -> bool {
        let before = self.0.range(..span).next_back();
        let after = self.0.range(span..).next();
        before.is_some_and(|(before, _)| before.end > span.start)
            || after.is_some_and(|(&after, _)| after.start < span.end || after == span)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The spans that are replaced, in order, each with its new text.
    pub fn edits(&self) -> impl Iterator<Item = (Span, &str)> {
        self.0.iter().map(|(&span, text)| (span, text.as_str()))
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
}
