//! The values of a config: constant expressions, converted as Terraform converts them.

use std::collections::BTreeMap;

use hcl::{Attribute, Body};
use rules::to_boolean;
use serde_json::{Map, Value};

use super::read::invalid;
use diagnostic::Error;

/// Each label nests an option one level deeper, and JSON values are handled by recursion.
const MAX_LABELS: usize = 8;

pub(super) fn boolean(attribute: Attribute) -> Result<bool, Error> {
    convert(attribute, "true or false", to_boolean)
}

pub(super) fn string(attribute: Attribute) -> Result<String, Error> {
    convert(attribute, "a string", to_string)
}

pub(super) fn strings(attribute: Attribute) -> Result<Vec<String>, Error> {
    convert(attribute, "a list of strings", |value| match value {
        Value::Null => Some(Vec::new()),
        _ => value.as_array()?.iter().map(to_string).collect(),
    })
}

pub(super) fn flags_by_name(attribute: Attribute) -> Result<BTreeMap<String, bool>, Error> {
    convert(attribute, "a map of names to true or false", |value| {
        if value.is_null() {
            return Some(BTreeMap::new());
        }
        let entries = value.as_object()?.iter();
        entries.map(|(name, flag)| Some((name.clone(), to_boolean(flag)?))).collect()
    })
}

/// A body as the object that HCL's JSON syntax would write, without the keys in `except`.
/// A null argument is not set.
pub(super) fn options(body: Body, except: &[&str]) -> Result<Map<String, Value>, Error> {
    let mut object = Map::new();
    for attribute in body.attributes().filter(|attribute| !except.contains(&attribute.name())) {
        match constant(attribute)? {
            Value::Null => {}
            value => _ = object.insert(attribute.name().into(), value),
        }
    }
    for block in body.blocks() {
        if block.labels().len() > MAX_LABELS {
            let message = format!("A block has {MAX_LABELS} labels at most.");
            return Err(Error::at(block.header().into(), "Too many labels", message));
        }
        let value =
            block.labels().rev().fold(options(block.body(), &[])?.into(), |inner, label| {
                Value::Object(Map::from_iter([(label.text.to_owned(), inner)]))
            });
        match object.get_mut(block.kind()) {
            None => _ = object.insert(block.kind().into(), value),
            Some(Value::Array(earlier)) => earlier.push(value),
            Some(earlier) => *earlier = Value::Array(vec![earlier.take(), value]),
        }
    }
    Ok(object)
}

fn convert<T>(
    attribute: Attribute,
    wanted: &str,
    to_wanted: impl Fn(&Value) -> Option<T>,
) -> Result<T, Error> {
    to_wanted(&constant(attribute)?)
        .ok_or_else(|| invalid(attribute, format!("`{}` must be {wanted}.", attribute.name())))
}

fn to_string(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

fn constant(attribute: Attribute) -> Result<Value, Error> {
    let value = terraform::eval::constant(attribute.value());
    let value = value.map_err(|error| invalid(attribute, error.sentence()))?;
    let json = value.to_json().ok().and_then(|json| serde_json::from_str(&json).ok());
    json.ok_or_else(|| invalid(attribute, "This value is too large or too deep.".into()))
}
