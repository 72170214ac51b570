//! Bytes that are not UTF-8, which Terraform accepts in comments.

use unicode_segmentation::UnicodeSegmentation;

use crate::{File, Span, SyntaxError};

/// Text of the same length, in which each stand-in is as many columns as Terraform counts.
pub(crate) fn replace_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    while let Some(chunk) = bytes[text.len()..].utf8_chunks().next() {
        let valid = chunk.valid();
        // A combining mark would share the column of a `?`, but not that of a control character.
        if text.ends_with('?') && valid.chars().next().is_some_and(joins_previous_character) {
            text.pop();
            text.push('\u{1a}');
        }
        text.push_str(valid);
        if !chunk.invalid().is_empty() {
            text.push(stand_in(&bytes[text.len()..]));
        }
    }
    text
}

/// Each invalid byte is a column, but so is a whole sequence that has the shape of UTF-8, such as
/// an overlong form or a surrogate.
fn stand_in(rest: &[u8]) -> char {
    match rest {
        [0xc0..=0xdf, 0x80..=0xbf, ..] => '¿',
        [0xe0..=0xef, 0x80..=0xbf, 0x80..=0xbf, ..] => char::REPLACEMENT_CHARACTER,
        [0xf0..=0xf7, 0x80..=0xbf, 0x80..=0xbf, 0x80..=0xbf, ..] => '\u{1fbc4}',
        _ => '?',
    }
}

fn joins_previous_character(character: char) -> bool {
    !character.is_ascii() && format!("?{character}").graphemes(true).count() == 1
}

/// The errors of `file`, which was parsed from the replaced `bytes`, if an invalid byte is not
/// known to be in a comment. They end at that byte, since later ones may be the stand-ins' fault.
pub(crate) fn errors_outside_comments(file: &File, bytes: &[u8]) -> Option<Vec<SyntaxError>> {
    let offset = first_invalid_outside_comments(file, bytes)?;
    let earlier = file.errors().iter().filter(|error| error.span.range().start < offset);
    let mut errors: Vec<_> = earlier.cloned().collect();
    // The parser skips the lines after an error, so a byte there may well be in a comment.
    let line_start = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |end| end + 1);
    let follows_error = errors.iter().any(|error| error.span.range().start < line_start);
    if file.is_json() || !follows_error {
        errors.push(SyntaxError {
            span: Span::new(offset, offset),
            summary: "Not UTF-8",
            detail: format!(
                "{} is in another encoding, such as UTF-16 or Latin-1; save it as UTF-8.",
                file.name()
            ),
        });
    }
    Some(errors)
}

fn first_invalid_outside_comments(file: &File, bytes: &[u8]) -> Option<usize> {
    let mut comments = file.comments().map(|comment| comment.span.range()).peekable();
    let mut offset = 0;
    for chunk in bytes.utf8_chunks() {
        offset += chunk.valid().len();
        while comments.next_if(|comment| comment.end <= offset).is_some() {}
        let is_in_comment = comments.peek().is_some_and(|comment| comment.contains(&offset));
        if !chunk.invalid().is_empty() && !is_in_comment {
            return Some(offset);
        }
        offset += chunk.invalid().len();
    }
    None
}
