//! What the two XML formats share.

use std::borrow::Cow;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::text;

/// Writes the declaration, the root element that `root` makes, and a final newline.
pub(super) fn document<W: Write>(
    out: W,
    root: impl FnOnce(&mut Writer<W>) -> io::Result<&mut Writer<W>>,
) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(out, ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writeln!(root(&mut writer)?.get_mut())
}

/// Spells out control characters, and others that XML 1.0 cannot hold even as references.
pub(super) fn legal(text: &str) -> Cow<'_, str> {
    text::escape(text, |before, character| match character {
        '\t' | '\n' | '\r' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => text::is_active(before, character),
    })
}

/// An element's text. Unlike an attribute it keeps its lines, and none may be a workflow command.
pub(super) fn content(text: &str) -> BytesText<'static> {
    let escaped = quick_xml::escape::escape(legal(text));
    let lines = escaped.split_inclusive(['\n', '\r']).map(|line| {
        if text::starts_workflow_command(line) {
            line.replacen(':', "&#58;", 1)
        } else {
            line.into()
        }
    });
    BytesText::from_escaped(lines.collect::<String>())
}
