//! Parses JSON text, parts of which may be unknown.

use std::fmt;

use rlint_sdk::plan::{Data, Value};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

/// They go around the number of an unknown piece. Both are for private use, so no policy has them.
const OPEN: char = '\u{F0000}';
const CLOSE: char = '\u{F0001}';

/// What a string or a template is the JSON of. A map keeps keys that are repeated.
/// It fails with what is wrong, or with `None` if an unknown piece could mend that.
pub(super) fn parse(value: &Value) -> Result<Value, Option<String>> {
    let mut text = Text::default();
    text.push(value);
    let mut parser = serde_json::Deserializer::from_str(&text.joined);
    let parsed = Filler(&text.holes).deserialize(&mut parser);
    parsed.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
        let reason = error.to_string();
        // A column counts the marks.
        let reason = reason.split(" column ").next().unwrap_or_default().to_owned();
        (!text.has_bare_hole).then_some(reason)
    })
}

#[derive(Default)]
struct Text<'v> {
    joined: String,
    /// Each unknown piece, and whether it stands outside a string.
    holes: Vec<(&'v Value, bool)>,
    has_bare_hole: bool,
    is_in_string: bool,
    is_escaped: bool,
}

impl<'v> Text<'v> {
    fn push(&mut self, piece: &'v Value) {
        if let Some(known) = piece.as_str() {
            for byte in known.bytes() {
                self.is_in_string ^= byte == b'"' && !self.is_escaped;
                self.is_escaped = byte == b'\\' && !self.is_escaped;
            }
            return self.joined.push_str(known);
        }
        if let Data::Template(pieces) = &piece.data {
            return pieces.iter().for_each(|piece| self.push(piece));
        }
        let quote = if self.is_in_string { "" } else { "\"" };
        self.has_bare_hole |= !self.is_in_string || self.is_escaped;
        self.joined.push_str(&format!("{quote}{OPEN}{}{CLOSE}{quote}", self.holes.len()));
        self.holes.push((piece, !self.is_in_string));
    }
}

/// Builds values, and puts the unknown pieces back.
#[derive(Clone, Copy)]
struct Filler<'h, 'v>(&'h [(&'v Value, bool)]);

impl Filler<'_, '_> {
    fn fill(self, text: &str) -> Value {
        let mut pieces = Vec::new();
        for (index, part) in text.split([OPEN, CLOSE]).enumerate() {
            let hole = || self.0.get(part.parse::<usize>().ok()?);
            match hole().filter(|_| index % 2 == 1) {
                Some((hole, true)) => {
                    return if let Data::Json(value) = &hole.data {
                        (**value).clone()
                    } else {
                        Value::default()
                    };
                }
                Some((hole, false)) => pieces.push((*hole).clone()),
                None if part.is_empty() => {}
                None => pieces.push(Data::String(part.into()).into()),
            }
        }
        match pieces.len() {
            0 => Data::String(String::new()).into(),
            1 if pieces[0].is_known() => pieces.remove(0),
            _ => Data::Template(pieces).into(),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Filler<'_, '_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Filler<'_, '_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Data::Null.into())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Data::Bool(value).into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Data::Number(value.to_string()).into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Data::Number(value.to_string()).into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Data::Number(value.to_string()).into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(self.fill(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Data::List(items).into())
    }

    /// A map with a key that is not known is unknown, as in Terraform.
    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = access.next_key::<String>()? {
            entries.push((key, access.next_value_seed(self)?));
        }
        let is_known = !entries.iter().any(|(key, _)| key.contains(OPEN));
        Ok(if is_known { Data::Map(entries).into() } else { Value::default() })
    }
}
