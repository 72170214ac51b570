//! Measuring, searching and choosing from collections of any kind.

use super::prelude::*;
use super::strings::characters;
use crate::value::unify;

const BOOLS: Param = Param::of(Kind::List(&Kind::Bool)).partly_known();
const CANDIDATE: Param = ANY.nullable().maybe_unknown();

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("alltrue", &[BOOLS], Kind::Bool, alltrue),
    Function::new("anytrue", &[BOOLS], Kind::Bool, anytrue),
    Function::new("coalesce", &[CANDIDATE], Kind::Any, coalesce).variadic(),
    Function::new("coalescelist", &[CANDIDATE], Kind::Any, coalescelist).variadic(),
    Function::new(
        "contains",
        &[ANY.partly_known(), ANY.partly_known().nullable()],
        Kind::Bool,
        contains,
    ),
    Function::new("index", &[ANY.partly_known(); 2], Kind::Any, index),
    Function::new("length", &[ANY.container().maybe_unknown()], Kind::Number, length),
    Function::new("one", &[ANY.partly_known()], Kind::Any, one),
];

fn alltrue(call: &Call) -> Outcome {
    match call.items(0)?.iter().find(|item| item.as_bool() != Some(true)) {
        Some(item) if !item.is_known() => Err(Inexact),
        other => Ok(other.is_none().into()),
    }
}

fn anytrue(call: &Call) -> Outcome {
    let found = call.items(0)?.iter().any(|item| item.as_bool() == Some(true));
    if found || call.args[0].is_wholly_known() { Ok(found.into()) } else { Err(Inexact) }
}

fn coalesce(call: &Call) -> Outcome {
    call.args.iter().try_for_each(|arg| call.charge(arg.weight()))?;
    let types: Vec<_> = call.args.iter().map(Value::ty).collect();
    let common = unify(&types).ok_or_else(|| invalid("the arguments have no type in common"))?;
    for arg in &call.args {
        let arg = arg.convert(&common)?;
        if !arg.is_null() && arg.as_str() != Some("") {
            return Ok(arg);
        }
    }
    Err(invalid("every argument is null or an empty string"))
}

fn coalescelist(call: &Call) -> Outcome {
    // Terraform checks the arguments' types only as far as the first unknown one.
    for (index, arg) in call.args.iter().enumerate().take_while(|(_, arg)| arg.is_known()) {
        if !matches!(arg.data(), Data::Null(Type::List(_) | Type::Tuple(_))) {
            call.ordered_items(index)?;
        }
    }
    let chosen = call.args.iter().find(|arg| !arg.is_null() && arg.known_len() != Some(0));
    let chosen = chosen.ok_or_else(|| invalid("every argument is null or empty"))?;
    chosen.as_items().map(|_| chosen.clone()).ok_or(Inexact)
}

/// Whether each of `items` equals the second argument, where that is known.
fn comparisons<'a>(
    call: &'a Call,
    items: &'a [Value],
) -> Outcome<impl Iterator<Item = Option<bool>>> {
    let wanted = &call.args[1];
    call.charge(call.args[0].weight())?;
    // Where something is unknown, a comparison builds the type of the whole wanted value.
    let undecided =
        items.iter().filter(|item| !item.is_wholly_known() || !wanted.is_wholly_known());
    call.charge(wanted.weight().saturating_mul(undecided.count()))?;
    Ok(items.iter().map(|item| item.equals(wanted)))
}

fn contains(call: &Call) -> Outcome {
    // Terraform seeks a null of some type, and gives no answer for a bare one.
    if matches!(call.args[1].data(), Data::Null(Type::Any)) {
        return Err(Inexact);
    }
    let mut answer = Ok(false.into());
    for equal in comparisons(call, call.items(0)?)? {
        match equal {
            Some(true) => return Ok(true.into()),
            Some(false) => {}
            None => answer = Err(Inexact),
        }
    }
    answer
}

fn index(call: &Call) -> Outcome {
    for (index, equal) in comparisons(call, call.ordered_items(0)?)?.enumerate() {
        if equal.ok_or(Inexact)? {
            return Ok(index.into());
        }
    }
    Err(invalid("no element equals the value"))
}

fn length(call: &Call) -> Outcome {
    let length = match call.args[0].data() {
        Data::String(text) => {
            call.charge(text.len())?;
            characters(text).count()
        }
        Data::Unknown(Type::Tuple(elements)) => elements.len(),
        Data::Unknown(Type::Object(attributes)) => attributes.len(),
        Data::Bool(_) | Data::Number(_) | Data::Unknown(Type::Bool | Type::Number) => {
            return Err(call.wrong_type(0, "a string or a collection"));
        }
        _ => call.args[0].known_len().ok_or(Inexact)?,
    };
    Ok(length.into())
}

fn one(call: &Call) -> Outcome {
    match call.items(0)? {
        [] => Ok(call.element_type(0).cloned().map_or(Value::NULL, Value::null)),
        [only] => Ok(only.clone()),
        _ if call.args[0].known_len().is_none() => Err(Inexact),
        _ => Err(invalid("there is more than one element")),
    }
}
