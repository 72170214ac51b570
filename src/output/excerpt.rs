//! What the report for people shows of an excerpt.

use std::ops::Range;

use super::text;
use diagnostic::Excerpt;

/// Of a longer line, only the part near the finding is shown.
const LONG_LINE_BYTES: usize = 240;
/// How much of a long line is shown on each side of the marked text.
const SIDE_CHARACTERS: usize = 24;
const MARKED_CHARACTERS: usize = 64;

/// The text to show, and the part of it to mark.
pub(super) fn shown(Excerpt { text, marked, .. }: &Excerpt) -> (String, Range<usize>) {
    let parts = [&text[..marked.start], &text[marked.clone()], &text[marked.end..]];
    let parts = if text.lines().any(|line| line.len() > LONG_LINE_BYTES) {
        shortened(parts)
    } else {
        parts.map(String::from)
    };
    let mut shown = String::new();
    let [start, end, _] = parts.map(|part| {
        for character in part.chars() {
            let is_refused =
                !matches!(character, '\t' | '\n') && text::is_active(&shown, character);
            shown.push(if is_refused { char::REPLACEMENT_CHARACTER } else { character });
        }
        shown.len()
    });
    (shown, start..end)
}

fn shortened([before, marked, after]: [&str; 3]) -> [String; 3] {
    let before = match before.char_indices().nth_back(SIDE_CHARACTERS) {
        Some((offset, dropped)) => format!("…{}", &before[offset + dropped.len_utf8()..]),
        None => before.into(),
    };
    if let Some(marked) = cut_after(marked, MARKED_CHARACTERS) {
        return [before, marked, String::new()];
    }
    [before, marked.into(), cut_after(after, SIDE_CHARACTERS).unwrap_or_else(|| after.into())]
}

/// Nothing if the text is no longer than that.
fn cut_after(text: &str, characters: usize) -> Option<String> {
    let (end, _) = text.char_indices().nth(characters)?;
    Some(format!("{}…", &text[..end]))
}
