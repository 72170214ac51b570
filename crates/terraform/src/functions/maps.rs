//! Building and reading maps and objects.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::value::Marks;
use crate::value::{Text, text};

const MAPPING: Param = ANY.container().shaped(Shape::MapOrObject);
const LISTS_BY_KEY: Kind = Kind::Map(&Kind::STRINGS);

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("keys", &[MAPPING.maybe_unknown()], Kind::Any, keys),
    Function::new("lookup", &[MAPPING, STRING, ANY.untouched()], Kind::Any, lookup).requiring(2),
    Function::new("merge", &[MAPPING.untouched()], Kind::Any, merge).requiring(0).variadic(),
    Function::new("transpose", &[Param::of(LISTS_BY_KEY)], LISTS_BY_KEY, transpose),
    Function::new("values", &[MAPPING], Kind::Any, values),
    Function::new(
        "zipmap",
        &[Param::of(Kind::STRINGS), ANY.container().shaped(Shape::ListOrTuple)],
        Kind::Any,
        zipmap,
    ),
];

fn keys(call: &Call) -> Outcome {
    let names: Vec<&Text> = match call.args[0].data() {
        Data::Unknown(Type::Any) => return Err(Inexact),
        Data::Unknown(Type::Map(_)) => return Ok(Value::unknown(Kind::STRINGS.ty())),
        Data::Unknown(Type::Object(attributes)) => attributes.keys().collect(),
        _ => call.entries(0)?.keys().collect(),
    };
    call.charge_elements(names.len())?;
    let names = names.into_iter().cloned().map(Value::from);
    Ok(match call.element_type(0) {
        Some(_) => Value::list(Type::String, names),
        None => Value::tuple(names),
    })
}

fn values(call: &Call) -> Outcome {
    let values = call.entries(0)?.values().cloned();
    call.charge_elements(values.len())?;
    Ok(match call.element_type(0) {
        Some(element) => Value::list(element.clone(), values),
        None => Value::tuple(values),
    })
}

fn lookup(call: &Call) -> Outcome {
    let (entries, key) = (call.entries(0)?, call.str(1));
    let default = match (call.args.get(2), call.element_type(0)) {
        (Some(default), Some(element)) => {
            call.charge(default.weight())?;
            let converted = default.convert(element);
            Some(
                converted
                    .map_err(|error| error.within("the default does not fit the map's elements"))?,
            )
        }
        (default, _) => default.cloned(),
    };
    let found = entries.get(key).cloned().or(default);
    found.ok_or_else(|| invalid(format!("there is no key {}, and no default", call.quote(key))))
}

fn merge(call: &Call) -> Outcome {
    if !call.args.iter().all(Value::is_known) {
        return Ok(Value::unknown(merged_type(&call.args)));
    }
    let present = call.args.iter().filter(|arg| !arg.is_null());
    let marks = present.fold(Marks::NONE, |marks, arg| marks | arg.marks());
    Ok(merge_known(call)?.marked(marks))
}

/// Only objects, or maps of one type, tell the type of the result.
fn merged_type(args: &[Value]) -> Type {
    let types: Vec<Type> =
        args.iter().filter(|arg| !arg.is_null() || arg.ty() == Type::Any).map(Value::ty).collect();
    let mut merged = Vec::new();
    for ty in &types {
        match ty {
            Type::Object(attributes) => {
                merged.extend(attributes.iter().map(|(name, it)| (name.clone(), it.ty.clone())));
            }
            Type::Map(_) if types.iter().all(|other| other == ty) => return ty.clone(),
            _ => return Type::Any,
        }
    }
    Type::object(merged)
}

fn merge_known(call: &Call) -> Outcome {
    let mut merged = Vec::new();
    let mut after_untyped_null = false;
    for (index, arg) in call.args.iter().enumerate() {
        match arg.data() {
            Data::Null(Type::Any) => after_untyped_null = true,
            Data::Null(Type::Map(_) | Type::Object(_)) => {}
            // From an untyped null on, Terraform checks no types, and some sequences get through.
            Data::Null(_) | Data::List(_) | Data::Set(_) | Data::Tuple(_) if after_untyped_null => {
                return Err(Inexact);
            }
            _ => {
                let entries = call.entries(index)?;
                call.charge_elements(entries.len())?;
                merged.extend(entries.iter().map(|(key, value)| (key.clone(), value.clone())));
            }
        }
    }
    let map_element = |arg: &Value| match arg.data() {
        Data::Map(entries) => Some(entries.element_type().clone()),
        Data::Null(ty) => ty.element().cloned(),
        _ => None,
    };
    match call.args.first().and_then(map_element) {
        Some(element)
            if call.args.iter().all(|arg| map_element(arg).as_ref() == Some(&element)) =>
        {
            Ok(Value::map(element, merged))
        }
        _ => Ok(Value::object(merged)),
    }
}

fn transpose(call: &Call) -> Outcome {
    let has_null = || call.needs(0, "a map of lists without nulls");
    let mut keys_by_value: BTreeMap<Text, Vec<Value>> = BTreeMap::new();
    for (key, list) in call.entries(0)? {
        for item in list.as_items().ok_or_else(has_null)? {
            let value = item.as_text().ok_or_else(has_null)?;
            keys_by_value.entry(value.clone()).or_default().push(key.clone().into());
        }
    }
    let lists =
        keys_by_value.into_iter().map(|(value, keys)| (value, Value::list(Type::String, keys)));
    Ok(Value::map(Kind::STRINGS.ty(), lists))
}

fn zipmap(call: &Call) -> Outcome {
    let (keys, values) = (call.strings(0)?, call.ordered_items(1)?);
    if keys.len() != values.len() {
        return Err(invalid("there must be as many keys as values"));
    }
    let entries = keys.into_iter().map(text).zip(values.iter().cloned());
    Ok(match call.element_type(1) {
        Some(element) => Value::map(element.clone(), entries),
        None => Value::object(entries),
    })
}
