//! JSON that is harmless in a terminal or a CI log, and parses to the same value.

use std::borrow::Cow;
use std::io::{self, Write};

use super::text;

/// Escapes what serde leaves as it is. JSON can hold such characters only within strings.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    let is_refused =
        |before: &str, character| character > ' ' && text::is_active(before, character);
    text::replace(json, is_refused, |character| format!("\\u{:04x}", u32::from(character)))
}

/// Applies [`printable_json`] to what serde writes, which is never a part of a character.
pub struct PrintableJson<W>(pub W);

impl<W: Write> Write for PrintableJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    // serde writes each token apart, so the test is inlined and has no branch.
    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().fold(false, |found, &byte| found | matches!(byte, b'#' | 0x7f..)) {
            write_printable(bytes, &mut self.0)
        } else {
            self.0.write_all(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cold]
fn write_printable(bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    out.write_all(printable_json(&String::from_utf8_lossy(bytes)).as_bytes())
}
