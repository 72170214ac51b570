//! Byte offsets to lines and columns, counted as Terraform counts them.

use unicode_segmentation::UnicodeSegmentation;

use crate::File;
use crate::syntax::after_bom;

/// Both start at 1. A column is a grapheme cluster; a tab is one, but two in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A longer line gets a mark about this often, so that many findings on it stay linear.
const BYTES_BETWEEN_MARKS: usize = 512;

/// An offset whose position is known.
#[derive(Clone, Copy)]
struct Mark {
    offset: u32,
    position: Position,
    code_point_column: u32,
}

/// A mark at the start of each line, and more within long lines.
pub(crate) struct LineIndex(Vec<Mark>);

impl LineIndex {
    pub(crate) fn new(file: &File) -> Self {
        let text = file.text();
        let mut marks = Vec::with_capacity(memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1);
        let mut start = after_bom(text);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        for (line, end) in (1..).zip(ends) {
            let position = Position { line, column: 1 };
            let mut next = Mark { offset: start as u32, position, code_point_column: 1 };
            marks.push(next);
            if end - start > BYTES_BETWEEN_MARKS {
                let mut marked = next.offset;
                for cluster in text[start..end].graphemes(true) {
                    if (next.offset - marked) as usize >= BYTES_BETWEEN_MARKS {
                        marks.push(next);
                        marked = next.offset;
                    }
                    next.offset += cluster.len() as u32;
                    next.position.column += 1 + u32::from(file.is_json() && cluster == "\t");
                    next.code_point_column += cluster.chars().count() as u32;
                }
            }
            start = end + 1;
        }
        Self(marks)
    }

    /// With the column in code points.
    pub(crate) fn position(&self, file: &File, offset: u32) -> (Position, u32) {
        let (Mark { position: Position { line, column }, code_point_column, .. }, before) =
            self.mark(file, offset);
        let (clusters, code_points) = if before.is_ascii() {
            (before.len(), before.len())
        } else {
            (before.graphemes(true).count(), before.chars().count())
        };
        let tabs = if file.is_json() { before.matches('\t').count() } else { 0 };
        let position = Position { line, column: column + (clusters + tabs) as u32 };
        (position, code_point_column + code_points as u32)
    }

    /// The last mark up to `offset`, and the text between the two.
    fn mark<'a>(&self, file: &'a File, offset: u32) -> (Mark, &'a str) {
        let after = self.0.partition_point(|mark| mark.offset <= offset);
        let mark = self.0[after.saturating_sub(1)];
        let end = file.text().floor_char_boundary(offset.max(mark.offset) as usize);
        (mark, &file.text()[mark.offset as usize..end])
    }
}
