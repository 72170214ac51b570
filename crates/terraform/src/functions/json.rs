//! JSON.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::prelude::*;
use crate::value::text;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("jsondecode", &[STRING], Kind::Any, jsondecode),
    Function::new("jsonencode", &[ANY.nullable()], Kind::String, |call| {
        Ok(call.args[0].to_json()?.into())
    }),
];

/// A document that nests deeper than this is unknown.
pub(super) const MAX_DEPTH: usize = 64;

fn jsondecode(call: &Call) -> Outcome {
    let document: &RawValue = serde_json::from_str(call.str(0)).map_err(|error| {
        invalid(format!(
            "the text is not JSON: see line {}, column {}",
            error.line(),
            error.column()
        ))
    })?;
    decode(call, document.get(), 0)
}

/// Reads valid JSON one level at a time, which keeps every digit of its numbers.
fn decode(call: &Call, json: &str, depth: usize) -> Outcome {
    if depth == MAX_DEPTH && json.starts_with(['[', '{']) {
        return Err(Inexact);
    }
    call.charge(Budget::ELEMENT + json.len())?;
    // What can still fail is half a surrogate pair, which Terraform replaces.
    let refused = |_| Inexact;
    let part = |raw: &RawValue| decode(call, raw.get(), depth + 1);
    Ok(match json.as_bytes()[0] {
        b'n' => Value::NULL,
        b't' => true.into(),
        b'f' => false.into(),
        b'"' if !json.contains('\\') => json[1..json.len() - 1].into(),
        b'"' => serde_json::from_str::<String>(json).map_err(refused)?.into(),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(json).map_err(refused)?;
            Value::tuple(items.into_iter().map(part).collect::<Outcome<Vec<_>>>()?)
        }
        b'{' => {
            let entries: BTreeMap<String, &RawValue> =
                serde_json::from_str(json).map_err(refused)?;
            let entries = entries.into_iter().map(|(key, raw)| Ok((text(&key), part(raw)?)));
            Value::object(entries.collect::<Outcome<Vec<_>>>()?)
        }
        _ => call.parse_number(json)?,
    })
}
