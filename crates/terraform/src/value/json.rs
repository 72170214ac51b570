//! Values as `jsonencode` writes them.

use std::fmt::Write;

use super::{Data, Error, Result, Value};

impl Value {
    /// The text of `jsonencode(value)`. Marks are ignored, so check them before showing it.
    /// Fails if any part is unknown or infinite.
    pub fn to_json(&self) -> Result<String> {
        let mut out = String::new();
        write_value(self, &mut out)?;
        Ok(out)
    }
}

fn write_value(value: &Value, out: &mut String) -> Result<()> {
    match value.data() {
        Data::Unknown(_) => return Err(Error::invalid("an unknown value has no JSON form")),
        Data::Number(number) if number.is_infinite() => {
            return Err(Error::invalid("infinity has no JSON form"));
        }
        Data::Null(_) => out.push_str("null"),
        Data::Bool(value) => _ = write!(out, "{value}"),
        Data::Number(number) => _ = write!(out, "{number}"),
        Data::String(text) => write_json_string(text, out),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write_value(item, out)?;
            }
            out.push(']');
        }
        Data::Map(entries) | Data::Object(entries) => {
            out.push('{');
            for (index, (key, item)) in entries.iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write_json_string(key, out);
                out.push(':');
                write_value(item, out)?;
            }
            out.push('}');
        }
    }
    Ok(())
}

/// Appends `text` as a JSON string. Terraform also escapes what is special in HTML or JavaScript.
pub fn write_json_string(text: &str, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            '\0'..='\u{1f}' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                _ = write!(out, "\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
    }
    out.push('"');
}
