//! The order in which Terraform lists a set's elements. It shows in `tolist`, `for` and `join`.

use std::cmp::Ordering;
use std::fmt::Write;

use super::{Data, Number, Value};

/// Sorts unmarked values of one type and drops repeats. Unknown ones may differ, so they all stay.
pub(super) fn arrange(items: Vec<Value>) -> Vec<Value> {
    let mut keyed: Vec<(Key, Value)> =
        items.into_iter().map(|item| (Key::of(&item), item)).collect();
    keyed.sort_by(|(left, _), (right, _)| left.cmp(right));
    keyed.dedup_by(|(_, later), (_, earlier)| later.equals(earlier) == Some(true));
    keyed.into_iter().map(|(_, item)| item).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Bool(bool),
    Number(Magnitude),
    String(super::Text),
    /// Collections sort by an outline that rounds numbers, then by their exact text.
    Collection(String, Option<String>),
    Unknown,
    Null,
}

impl Key {
    fn of(value: &Value) -> Self {
        match value.data() {
            Data::Unknown(_) => Self::Unknown,
            Data::Null(_) => Self::Null,
            Data::Bool(value) => Self::Bool(*value),
            Data::Number(number) => Self::Number(Magnitude(number.clone())),
            Data::String(text) => Self::String(text.clone()),
            _ => {
                let mut text = String::new();
                outline(value, &mut text);
                Self::Collection(text, value.to_json().ok())
            }
        }
    }
}

/// Gives numbers the total order that their own, looser equality rules out.
struct Magnitude(Number);

impl Ord for Magnitude {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.compare(&other.0)
    }
}

impl PartialOrd for Magnitude {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Magnitude {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Magnitude {}

/// The punctuation takes part in the comparison, so it has to be Terraform's.
fn outline(value: &Value, out: &mut String) {
    match value.data() {
        Data::Unknown(_) => out.push('?'),
        Data::Null(_) => out.push('~'),
        Data::Bool(value) => out.push(if *value { 'T' } else { 'F' }),
        Data::Number(number) => out.push_str(&ten_digits(number)),
        Data::String(text) => quote(text, out),
        Data::List(items) | Data::Set(items) => outline_all(['[', ']'], items.iter(), out),
        Data::Tuple(items) => outline_all(['<', '>'], items.iter(), out),
        Data::Object(entries) => outline_all(['<', '>'], entries.values(), out),
        Data::Map(entries) => {
            out.push('{');
            for (key, value) in entries.iter() {
                quote(key, out);
                out.push(':');
                outline(value, out);
                out.push(';');
            }
            out.push('}');
        }
    }
}

fn outline_all<'a>(
    [open, close]: [char; 2],
    values: impl Iterator<Item = &'a Value>,
    out: &mut String,
) {
    out.push(open);
    for value in values {
        outline(value, out);
        out.push(';');
    }
    out.push(close);
}

fn quote(text: &str, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if character.is_ascii_control() => _ = write!(out, "\\x{:02x}", u32::from(character)),
            _ if is_printable(character) => out.push(character),
            ..='\u{ffff}' => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => _ = write!(out, "\\U{:08x}", u32::from(character)),
        }
    }
    out.push('"');
}

/// Go prints what Rust does, and combining marks too.
fn is_printable(character: char) -> bool {
    character.is_ascii()
        || character.escape_debug().len() == 1
        || unicode_normalization::char::is_combining_mark(character)
}

/// The number as `%.10g` writes it.
fn ten_digits(number: &Number) -> String {
    let Some(mut decimal) = number.exact_decimal() else {
        return number.to_string();
    };
    decimal.round(10);
    let exponent = decimal.point - 1;
    if decimal.digits.is_empty() || (-4..10).contains(&exponent) {
        return decimal.to_string();
    }
    decimal.point = 1;
    format!("{decimal}e{exponent:+03}")
}
