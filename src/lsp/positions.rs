//! Byte offsets to the editor's lines and characters, and back.

use std::ops;

use lsp_types::{Position, PositionEncodingKind, Range};

/// The unit in which the editor counts the characters of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().as_str() == name)
    }

    pub(super) fn name(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }
}

/// A long line gets a mark about this often, so that many findings on it stay linear.
const BYTES_BETWEEN_MARKS: usize = 512;

pub(super) struct Positions<'a> {
    text: &'a str,
    encoding: Encoding,
    /// Offsets whose positions are known, in order. The start of each line is one.
    marks: Vec<(usize, Position)>,
}

impl<'a> Positions<'a> {
    pub(super) fn new(text: &'a str, encoding: Encoding) -> Self {
        let (mut marked, mut position) = (0, Position::default());
        let mut marks = vec![(marked, position)];
        for (offset, character) in text.char_indices() {
            let next = offset + character.len_utf8();
            // In LSP, unlike HCL, a lone CR ends a line.
            let ends_line =
                character == '\n' || (character == '\r' && !text[next..].starts_with('\n'));
            if ends_line {
                position = Position::new(position.line + 1, 0);
            } else {
                position.character += encoding.width(character);
            }
            if ends_line || (next - marked >= BYTES_BETWEEN_MARKS && character != '\r') {
                marks.push((next, position));
                marked = next;
            }
        }
        Self { text, encoding, marks }
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let after = self.marks.partition_point(|&(start, _)| start <= offset);
        let (start, Position { line, character }) = self.marks[after - 1];
        let before = self.text[start..offset].trim_end_matches('\r').chars();
        let width: u32 = before.map(|it| self.encoding.width(it)).sum();
        Position::new(line, character + width)
    }

    pub(super) fn range(&self, bytes: &ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub(super) fn offset(&self, wanted: Position) -> usize {
        let after = self.marks.partition_point(|&(_, known)| known <= wanted);
        let (start, mut position) = self.marks[after - 1];
        let found = self.text[start..].find(|character| {
            position.character += self.encoding.width(character);
            position > wanted || matches!(character, '\r' | '\n')
        });
        found.map_or(self.text.len(), |offset| start + offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offset_has_the_position_that_counting_gives() {
        let lines = ["a", "", &"é😀x".repeat(300), &"y".repeat(511), "終"];
        for (encoding, end) in
            Encoding::ALL.into_iter().flat_map(|it| ["\n", "\r\n", "\r"].map(|end| (it, end)))
        {
            let text = lines.join(end);
            let (positions, mut start) = (Positions::new(&text, encoding), 0);
            for (number, line) in (0..).zip(lines) {
                for offset in (0..=line.len()).filter(|&it| line.is_char_boundary(it)) {
                    let character = match encoding {
                        Encoding::Utf8 => offset,
                        Encoding::Utf16 => line[..offset].encode_utf16().count(),
                        Encoding::Utf32 => line[..offset].chars().count(),
                    };
                    let position = Position::new(number, character as u32);
                    assert_eq!(positions.position(start + offset), position);
                    assert_eq!(positions.offset(position), start + offset);
                }
                assert_eq!(positions.offset(Position::new(number, u32::MAX)), start + line.len());
                start += line.len() + end.len();
            }
            assert_eq!(positions.offset(Position::new(u32::MAX, 0)), text.len());
        }
    }
}
