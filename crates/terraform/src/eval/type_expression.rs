//! Type constraints as they are written: `list(object({ port = optional(number, 80) }))`.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use hcl::{Call, Expr, ExprKind, ObjectItems};
use rustc_hash::FxHashMap;

use super::error::At;
use super::scope::Constant;
use super::{Error, Result, Work};
use crate::value::{self, Attribute, Type, Value};

/// The types that were read from a file, by their expressions. Each instance of a module needs them.
#[derive(Default)]
struct Parsed(Mutex<FxHashMap<u32, Result<Type>>>);

pub fn parse_type(expr: Expr) -> Result<Type> {
    parse(expr, &Work::default())
}

/// The same, kept with the file.
pub(super) fn remembered_type(expr: Expr) -> Result<Type> {
    let read = || parse_type(expr);
    if !matches!(expr.kind(), ExprKind::Call(_)) {
        return read();
    }
    let Parsed(known) = expr.file().derived(|_| Parsed::default());
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(expr.index()).or_insert_with(read).clone()
}

fn parse(expr: Expr, work: &Work) -> Result<Type> {
    let fail = |message: &str| Err(Error::invalid(expr, message));
    match expr.without_parens().kind() {
        ExprKind::Variable("string") => Ok(Type::String),
        ExprKind::Variable("number") => Ok(Type::Number),
        ExprKind::Variable("bool") => Ok(Type::Bool),
        ExprKind::Variable("any") => Ok(Type::Any),
        ExprKind::Variable(name @ ("list" | "set" | "map")) => {
            fail(&format!("`{name}` needs the type of its elements, as in `{name}(string)`"))
        }
        ExprKind::Call(call) => work.nested(expr, || constructed(expr, call, work)),
        ExprKind::String(_) | ExprKind::Template(_) | ExprKind::Wrapped(_) => {
            fail("a type is written without quotes, as in `string` or `list(string)`")
        }
        _ => fail(
            "a type is `string`, `number`, `bool`, `any`, or a call of `list`, `set`, `map`, `tuple` or `object`",
        ),
    }
}

fn constructed(expr: Expr, call: Call, work: &Work) -> Result<Type> {
    let fail = |message: &str| Err(Error::invalid(expr, message));
    let argument = if call.arguments.len() == 1 { call.arguments.get(0) } else { None };
    match (call.name, argument.map(|argument| (argument, argument.kind()))) {
        ("list", Some((element, _))) => parse(element, work).map(Type::list),
        ("set", Some((element, _))) => parse(element, work).map(Type::set),
        ("map", Some((element, _))) => parse(element, work).map(Type::map),
        ("tuple", Some((_, ExprKind::Tuple(elements)))) => elements
            .iter()
            .map(|element| parse(element, work))
            .collect::<Result<_>>()
            .map(Type::Tuple),
        ("object", Some((_, ExprKind::Object(items)))) => object(items, work),
        ("list" | "set" | "map", _) => {
            fail(&format!("`{}` takes one argument, the type of its elements", call.name))
        }
        ("tuple", _) => fail("`tuple` takes one list of types, as in `tuple([string, number])`"),
        ("object", _) => {
            fail("`object` takes one object of types, as in `object({ name = string })`")
        }
        ("optional", _) => fail("`optional` is only for the attributes of an object type"),
        (name, _) => {
            fail(&format!("`{name}` makes no type; `list`, `set`, `map`, `tuple` and `object` do"))
        }
    }
}

fn object(items: ObjectItems, work: &Work) -> Result<Type> {
    let mut attributes = BTreeMap::new();
    for item in items.iter() {
        let is_quoted = item.key.source().ends_with('"');
        let (Some(name), false) = (item.key.as_str(), is_quoted) else {
            return Err(Error::invalid(
                item.key,
                "an attribute of an object type is a name without quotes",
            ));
        };
        if attributes.insert(value::text(name), attribute(item.value, work)?).is_some() {
            return Err(Error::invalid(
                item.key,
                format!("the object type already has an attribute `{name}`"),
            ));
        }
    }
    Ok(Type::Object(attributes.into_iter().collect()))
}

fn attribute(expr: Expr, work: &Work) -> Result<Attribute> {
    let ExprKind::Call(Call { name: "optional", arguments, .. }) = expr.kind() else {
        return Ok(Attribute { ty: parse(expr, work)?, default: None });
    };
    let (Some(ty), None) = (arguments.get(0), arguments.get(2)) else {
        return Err(Error::invalid(expr, "`optional` takes a type, and may take a default value"));
    };
    let ty = parse(ty, work)?;
    let default = match arguments.get(1) {
        Some(default) => {
            let converted = work.evaluate(default, &Constant)?.convert_within(&ty, work.budget());
            converted
                .map_err(|error| error.within("the default does not fit its type"))
                .at(default)?
        }
        None => Value::null(ty.without_optional()),
    };
    Ok(Attribute { ty, default: Some(default) })
}
