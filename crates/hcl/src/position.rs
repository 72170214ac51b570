//! Byte offsets to lines and columns, counted as Terraform counts them.

use unicode_segmentation::UnicodeSegmentation;

use crate::File;
use crate::file::after_bom;

/// Both start at 1. A column is a grapheme cluster; a tab is one, but two in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A longer line gets a mark about this often, so that many findings on it stay linear.
const BYTES_BETWEEN_MARKS: usize = 512;

/// Offsets whose positions are known: the start of each line, and more within long lines.
pub(crate) struct LineIndex(Vec<(u32, Position)>);

impl LineIndex {
    pub fn new(file: &File) -> Self {
        let text = file.text();
        let mut marks = Vec::new();
        let mut start = after_bom(text);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        for (line, end) in (1..).zip(ends) {
            marks.push((start as u32, Position { line, column: 1 }));
            if end - start > BYTES_BETWEEN_MARKS {
                let (mut marked, mut column) = (0, 1);
                for (offset, cluster) in text[start..end].grapheme_indices(true) {
                    if offset - marked >= BYTES_BETWEEN_MARKS {
                        marks.push(((start + offset) as u32, Position { line, column }));
                        marked = offset;
                    }
                    column += 1 + u32::from(file.is_json() && cluster == "\t");
                }
            }
            start = end + 1;
        }
        Self(marks)
    }

    pub fn position(&self, file: &File, offset: u32) -> Position {
        let after = self.0.partition_point(|&(start, _)| start <= offset);
        let (start, Position { line, column }) = self.0[after.saturating_sub(1)];
        let end = file.text().floor_char_boundary(offset.max(start) as usize);
        let before = &file.text()[start as usize..end];
        let clusters =
            if before.is_ascii() { before.len() } else { before.graphemes(true).count() };
        let tabs = if file.is_json() { before.matches('\t').count() } else { 0 };
        Position { line, column: column + (clusters + tabs) as u32 }
    }
}
