//! Keeps users' text from acting on a terminal or breaking a report's lines.

use std::borrow::Cow;

/// Spells out control characters, so that the text stays on one line and moves no cursor.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, char::is_control)
}

/// Spells out the characters that `refused` picks, as in `\n` and `\u{1b}`.
pub(super) fn escape(text: &str, refused: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.chars().any(&refused) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if refused(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}
