//! What the two XML formats share.

use std::borrow::Cow;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};

/// Writes the declaration, the root element that `root` makes, and a final newline.
pub fn document<W: Write>(
    out: W,
    root: impl FnOnce(&mut Writer<W>) -> io::Result<&mut Writer<W>>,
) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(out, ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writeln!(root(&mut writer)?.get_mut())
}

/// Spells out the characters that XML 1.0 cannot hold, even as references.
pub fn legal(text: &str) -> Cow<'_, str> {
    super::text::escape(text, |character| match character {
        '\t' | '\n' | '\r' => false,
        _ => matches!(character, ..' ' | '\u{fffe}' | '\u{ffff}'),
    })
}
