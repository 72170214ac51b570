//! The functions of the built-in provider, which read and write Terraform's own syntax.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::prelude::*;
use super::strings::characters;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("provider::terraform::decode_tfvars", &[STRING], Kind::Any, decode_tfvars),
    Function::new("provider::terraform::encode_expr", &[ANY], Kind::String, encode_expr),
    Function::new("provider::terraform::encode_tfvars", &[ANY], Kind::String, encode_tfvars),
];

fn decode_tfvars(call: &Call) -> Outcome {
    Ok(call.context.decode_tfvars(call.str(0)).map_err(|error| call.redact(error))?)
}

fn encode_expr(call: &Call) -> Outcome {
    let mut lines = vec![Line::default()];
    write_value(&call.args[0], &mut lines);
    Ok(lay_out(call, &lines)?.join("\n").into())
}

fn encode_tfvars(call: &Call) -> Outcome {
    let mut lines = Vec::new();
    for (name, value) in call.entries(0)? {
        if !hcl::is_identifier(name) {
            return Err(invalid(format!("{} cannot be the name of a variable", call.quote(name))));
        }
        write_entry(name, value, &mut lines);
    }
    Ok(lay_out(call, &lines)?.into_iter().map(|line| line + "\n").collect::<String>().into())
}

/// A line before it is indented and aligned.
#[derive(Default)]
struct Line {
    key: Option<String>,
    text: String,
    /// How many more brackets it opens than it closes.
    opened: isize,
}

fn append(lines: &mut [Line], text: &str, opened: isize) {
    let line = lines.last_mut().expect("a line is started first");
    line.text.push_str(text);
    line.opened += opened;
}

fn write_entry(key: &str, value: &Value, lines: &mut Vec<Line>) {
    let key = if hcl::is_identifier(key) { key.to_owned() } else { quoted(key) };
    lines.push(Line { key: Some(key), ..Line::default() });
    write_value(value, lines);
}

fn write_value(value: &Value, lines: &mut Vec<Line>) {
    match value.data() {
        Data::Unknown(_) | Data::Null(_) => append(lines, "null", 0),
        Data::Bool(value) => append(lines, &value.to_string(), 0),
        Data::Number(number) => append(lines, &number.to_string(), 0),
        Data::String(text) => append(lines, &quoted(text), 0),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
            append(lines, "[", 1);
            for (index, item) in items.iter().enumerate() {
                append(lines, if index > 0 { ", " } else { "" }, 0);
                write_value(item, lines);
            }
            append(lines, "]", -1);
        }
        Data::Map(entries) | Data::Object(entries) => {
            append(lines, "{", 1);
            entries.iter().for_each(|(key, item)| write_entry(key, item, lines));
            if !entries.is_empty() {
                lines.push(Line::default());
            }
            append(lines, "}", -1);
        }
    }
}

fn quoted(text: &str) -> String {
    static ESCAPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["\\]|[$%]\{|[^\pL\pM\pN\pP\pS ]"#).expect("the pattern is valid")
    });
    let escaped = ESCAPED.replace_all(text, |found: &Captures| {
        match found[0].chars().next().unwrap_or_default() {
            sign @ ('$' | '%') => format!("{sign}{sign}{{"),
            short @ ('"' | '\\' | '\n' | '\r' | '\t') => short.escape_default().to_string(),
            other @ ..='\u{ffff}' => format!("\\u{:04x}", u32::from(other)),
            other => format!("\\U{:08x}", u32::from(other)),
        }
    });
    format!("\"{escaped}\"")
}

/// Indents the lines, and aligns the `=` of neighbouring one-line entries, as `terraform fmt` does.
fn lay_out(call: &Call, lines: &[Line]) -> Outcome<Vec<String>> {
    let key_width = |line: &Line| line.key.as_deref().map_or(0, |key| characters(key).count());
    let is_aligned = |line: &Line| line.key.is_some() && line.opened == 0;
    // For each level of indentation, the brackets that are still open of the line that started it.
    let mut levels: Vec<isize> = Vec::new();
    let mut out = Vec::new();
    for group in lines.chunk_by(|above, below| is_aligned(above) && is_aligned(below)) {
        let width = group.iter().map(key_width).max().unwrap_or(0);
        for line in group {
            let mut closed = -line.opened;
            while closed > 0
                && let Some(open) = levels.pop()
            {
                if open > closed {
                    levels.push(open - closed);
                }
                closed -= open;
            }
            call.charge(2 * levels.len() + width)?;
            let padding = " ".repeat(width - key_width(line));
            let assignment = line.key.as_ref().map(|key| format!("{key}{padding} = "));
            out.push("  ".repeat(levels.len()) + &assignment.unwrap_or_default() + &line.text);
            if line.opened > 0 {
                levels.push(line.opened);
            }
        }
    }
    Ok(out)
}
