//! Keeps users' text from acting on a terminal or a CI runner, or breaking a report's lines.

use std::borrow::Cow;

/// Spells out control characters, so that the text stays on one line, moves no cursor and reads
/// in the order in which it is written.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, is_active)
}

/// The same for text that starts a line.
pub fn printable_line(text: &str) -> Cow<'_, str> {
    let line = printable(text);
    if starts_workflow_command(&line) { line.replacen(':', "\\u{3a}", 1).into() } else { line }
}

/// Whether GitHub Actions would take a line that starts with this text for a command.
pub(super) fn starts_workflow_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

/// Whether `character`, after the text `before`, does something besides being read.
pub(super) fn is_active(before: &str, character: char) -> bool {
    // GitHub's older commands and those of Azure Pipelines count anywhere in a line.
    let opens_command = character == '[' && (before.ends_with("##") || before.ends_with("##vso"));
    opens_command || is_control(character)
}

/// Counts Unicode's direction controls and its separators of lines and paragraphs.
pub(super) fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// Spells out the characters that `is_refused` picks, as in `\n` and `\u{1b}`.
pub(super) fn escape(text: &str, is_refused: impl Fn(&str, char) -> bool) -> Cow<'_, str> {
    replace(text, is_refused, |character| match character {
        '\t' | '\n' | '\r' => character.escape_default().to_string(),
        _ => character.escape_unicode().to_string(),
    })
}

/// `is_refused` gets each character with the text before it.
pub(super) fn replace(
    text: &str,
    is_refused: impl Fn(&str, char) -> bool,
    spell: impl Fn(char) -> String,
) -> Cow<'_, str> {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (offset, character) in text.char_indices() {
        if is_refused(&text[..offset], character) {
            replaced.extend([&text[copied..offset], &spell(character)]);
            copied = offset + character.len_utf8();
        }
    }
    if copied == 0 { text.into() } else { (replaced + &text[copied..]).into() }
}
