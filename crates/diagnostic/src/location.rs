//! A place in a file that outlives the file's tree.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use hcl::Span;
use serde::Serialize;

use crate::secrets::HiddenLines;

/// An excerpt has at most this many lines.
const EXCERPT_LINES: usize = 4;
/// An excerpt has at most this many bytes on each side of the start, so that many findings on one
/// long line take linear space.
const EXCERPT_REACH: usize = 320;

/// Both start at 1, and are 0 in a file that does not exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Serializes as a range of the JSON report.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Location {
    #[serde(rename = "filename")]
    pub file: Arc<str>,
    pub start: Position,
    /// Exclusive.
    pub end: Position,
    #[serde(skip)]
    pub bytes: Span,
    /// The columns of `start` and `end` in Unicode code points, which SARIF counts.
    #[serde(skip)]
    pub code_point_columns: [u32; 2],
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

/// The source lines of a location, from the one where it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// Free of control characters but for tabs and line ends.
    pub text: String,
    pub marked: Range<usize>,
}

impl From<hcl::Position> for Position {
    fn from(hcl::Position { line, column }: hcl::Position) -> Self {
        Self { line, column }
    }
}

/// With its source lines, unless they may show a secret.
impl From<hcl::Location<'_>> for Location {
    fn from(at: hcl::Location) -> Self {
        Self::with_excerpt(at, |lines| {
            !HiddenLines::within(at.file, lines.clone()).overlap(at.file, lines)
        })
    }
}

impl Location {
    pub(crate) fn with_excerpt(
        at: hcl::Location,
        may_show: impl FnOnce(&Range<usize>) -> bool,
    ) -> Self {
        let mut location = Self::without_excerpt(at);
        if at.span.start < at.span.end {
            let (excerpt, lines) = Excerpt::new(at.file.text(), at.span.range());
            if may_show(&lines) {
                location.excerpt = Some(Box::new(excerpt));
            }
        }
        location
    }

    pub fn without_excerpt(at: hcl::Location) -> Self {
        let [start, end] = [at.span.start, at.span.end]
            .map(|offset| at.file.position_and_code_point_column(offset));
        Self {
            file: at.file.shared_name(),
            start: start.0.into(),
            end: end.0.into(),
            bytes: at.span,
            code_point_columns: [start.1, end.1],
            excerpt: None,
        }
    }

    fn sort_key(&self) -> impl Ord {
        (&self.file, self.start, Reverse(self.end))
    }
}

/// Report order: by file, then start, then the longer first.
impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Location {}

/// `file:L,C-C2`, or `file:L,C-L2,C2` across lines.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, start, end, .. } = self;
        write!(f, "{file}:{},{}-", start.line, start.column)?;
        if start.line != end.line {
            write!(f, "{},", end.line)?;
        }
        write!(f, "{}", end.column)
    }
}

impl Excerpt {
    /// With where it is in `source`.
    fn new(source: &str, span: Range<usize>) -> (Self, Range<usize>) {
        let boundary = |offset| source.floor_char_boundary(offset);
        let (start, limit) = (boundary(span.start), boundary(span.start + EXCERPT_REACH));

        let before = &source[boundary(start.saturating_sub(EXCERPT_REACH))..start];
        let before = before.rsplit('\n').next().unwrap_or(before).trim_start_matches('\u{feff}');
        let marked = &source[start..boundary(span.end).clamp(start, limit)];
        let cut = marked.match_indices('\n').nth(EXCERPT_LINES - 1);
        let marked =
            marked[..cut.map_or(marked.len(), |(at, _)| at)].trim_end_matches(['\r', '\n']);
        let after = source[start + marked.len()..limit].lines().next().unwrap_or_default();

        let source = start - before.len()..start + marked.len() + after.len();
        let mut text = String::with_capacity(before.len() + marked.len() + after.len());
        let [start, end, _] = [before, marked, after].map(|part| {
            push_harmless(part, &mut text);
            text.len()
        });
        (Self { text, marked: start..end }, source)
    }
}

fn push_harmless(part: &str, text: &mut String) {
    let harmful = |character: char| character.is_control() && !matches!(character, '\t' | '\n');
    for piece in part.split_inclusive(harmful) {
        let kept = piece.trim_end_matches(harmful);
        text.push_str(kept);
        if kept.len() < piece.len() && !piece.ends_with('\r') {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The excerpt for the text between `«` and `»`, marked the same way.
    fn excerpt(source: &str) -> String {
        let start = source.find('«').unwrap();
        let end = source.find('»').unwrap() - '«'.len_utf8();
        let (Excerpt { mut text, marked }, _) =
            Excerpt::new(&source.replace(['«', '»'], ""), start..end);
        text.insert(marked.end, '»');
        text.insert(marked.start, '«');
        text
    }

    #[test]
    fn an_excerpt_is_whole_lines() {
        assert_eq!(excerpt("a\nb «c» d\ne"), "b «c» d");
        assert_eq!(excerpt("\u{feff}«a\r\nb» c\r\n"), "«a\nb» c");
        assert_eq!(excerpt("a «// b\n»c"), "a «// b»");
    }

    #[test]
    fn a_long_excerpt_is_cut() {
        assert_eq!(excerpt("«1\n2\n3\n4\n5\n6»"), "«1\n2\n3\n4»");
        let side = "é".repeat(10_000);
        assert!(excerpt(&format!("{side}«x»{side}")).len() < 3 * EXCERPT_REACH);
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        assert_eq!(excerpt("\u{1b}[2J\t«a»"), "\u{fffd}[2J\t«a»");
    }
}
