//! The values of a plan as a guest sees them.

use rlint_sdk::plan::{self as sdk, Data};
use terraform::value::{self, Sketch, Value};

use crate::values::has_room_for;

/// Deeper parts are unknown. Each level is four in JSON, where readers stop at 128.
const MAX_DEPTH: usize = 20;

/// Unknown if there is no room for it beside the weight that was already `sent`.
pub(super) fn planned(value: &Value, sent: &mut usize) -> sdk::Value {
    let weight = value.weight() + sketch_of(value).map_or(0, Value::weight);
    if has_room_for(weight, sent) { convert(value, MAX_DEPTH) } else { sdk::Value::default() }
}

fn sketch_of(value: &Value) -> Option<&Value> {
    let (Sketch::Template(parts) | Sketch::Json(parts) | Sketch::Elements(parts)) =
        value.sketch()?;
    Some(parts)
}

fn convert(value: &Value, depth: usize) -> sdk::Value {
    let mut copy = sdk::Value::from(data(value, depth));
    // The keys in an address could tell what a sensitive value chose.
    if value.marks().is_empty() {
        copy.origins.extend(value.origin().into_iter().flat_map(|it| it.chain()).map(origin));
    }
    copy
}

fn data(value: &Value, depth: usize) -> Data {
    use value::Data as Own;
    let part = |part| convert(part, depth - 1);
    match (value.data(), value.sketch()) {
        (Own::Null(_), _) => Data::Null,
        _ if !value.marks().is_empty() => Data::Sensitive,
        (Own::Bool(bool), _) => Data::Bool(*bool),
        (Own::Number(number), _) => Data::Number(number.to_string()),
        (Own::String(text), _) => Data::String(text.to_string()),
        _ if depth == 0 => Data::Unknown,
        (Own::List(items) | Own::Set(items) | Own::Tuple(items), _) => {
            Data::List(items.iter().map(part).collect())
        }
        (Own::Map(entries) | Own::Object(entries), _) => {
            Data::Map(entries.iter().map(|(key, value)| (key.to_string(), part(value))).collect())
        }
        (_, Some(Sketch::Template(pieces))) if pieces.marks().is_empty() => {
            Data::Template(pieces.as_items().unwrap_or_default().iter().map(part).collect())
        }
        (_, Some(Sketch::Json(encoded))) => Data::Json(Box::new(part(encoded))),
        (_, Some(Sketch::Elements(any))) => Data::Elements(Box::new(part(any))),
        _ if value.is_not_null() => Data::Present,
        _ => Data::Unknown,
    }
}

fn origin(own: &value::Origin) -> sdk::Origin {
    let mut copy = sdk::Origin::default();
    copy.instance = own.instance.to_string();
    copy.type_name = own.type_name.to_string();
    copy.is_data = own.is_data;
    copy.attribute = own.attribute.to_string();
    copy
}

/// Adds the addresses of the instances that any part of `value` was read from or waits for.
pub(super) fn add_sources(value: &Value, addresses: &mut Vec<String>) {
    let origins = value.origin().into_iter().chain(value.awaited()).flat_map(|it| it.chain());
    addresses.extend(origins.map(|origin| origin.instance.to_string()));
    if let Some(parts) = sketch_of(value) {
        add_sources(parts, addresses);
    } else if value.has_history() {
        let entries = value.as_entries().into_iter().flat_map(value::ByName::values);
        for part in value.as_items().into_iter().flatten().chain(entries) {
            add_sources(part, addresses);
        }
    }
}
