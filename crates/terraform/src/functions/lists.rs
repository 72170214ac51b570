//! Building and rearranging lists and tuples.

use super::prelude::*;
use crate::value::{Marks, unify};

const SEQUENCE: Param = ANY.container();
const ORDERED: Param = SEQUENCE.shaped(Shape::ListOrTuple);
const LIST: Param = Param::of(Kind::List(&Kind::Any));
const STRINGS: Param = Param::of(Kind::STRINGS);

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("chunklist", &[LIST.container(), NUMBER], Kind::List(&LIST.kind), chunklist),
    Function::new("compact", &[STRINGS], Kind::STRINGS, compact),
    Function::new("concat", &[SEQUENCE], Kind::Any, concat).variadic(),
    Function::new("distinct", &[LIST], LIST.kind, distinct),
    Function::new("element", &[ORDERED, NUMBER], Kind::Any, element),
    Function::new("flatten", &[SEQUENCE], Kind::Any, flatten),
    Function::new("matchkeys", &[LIST; 3], LIST.kind, matchkeys),
    Function::new("reverse", &[SEQUENCE], Kind::Any, reverse),
    Function::new("slice", &[ORDERED, NUMBER, NUMBER], Kind::Any, slice),
    Function::new("sort", &[STRINGS], Kind::STRINGS, sort),
];

/// Some of the first argument's elements: a tuple if that is one, else a list.
fn like_first<'a>(call: &Call, items: impl IntoIterator<Item = &'a Value>) -> Value {
    let items = items.into_iter().cloned();
    match call.element_type(0) {
        Some(element) => Value::list(element.clone(), items),
        None => Value::tuple(items),
    }
}

fn chunklist(call: &Call) -> Outcome {
    let size = match call.count(1)? {
        0 => usize::MAX,
        size => size,
    };
    let chunks = call.items(0)?.chunks(size).map(|chunk| like_first(call, chunk));
    Ok(Value::list(call.args[0].ty(), chunks))
}

fn compact(call: &Call) -> Outcome {
    let is_filled = |item: &&Value| item.as_str().is_some_and(|text| !text.is_empty());
    Ok(like_first(call, call.items(0)?.iter().filter(is_filled)))
}

fn concat(call: &Call) -> Outcome {
    let mut items = Vec::new();
    for index in 0..call.args.len() {
        let more = call.ordered_items(index)?;
        call.charge_elements(more.len())?;
        items.extend(more);
    }
    let element_types: Option<Vec<_>> =
        (0..call.args.len()).map(|index| call.element_type(index)).collect();
    let Some(element) = element_types.and_then(unify) else {
        return Ok(Value::tuple(items.into_iter().cloned()));
    };
    call.args.iter().try_for_each(|arg| call.charge(arg.weight()))?;
    Ok(Value::tuple(items.into_iter().cloned()).convert(&Type::list(element))?)
}

fn distinct(call: &Call) -> Outcome {
    let mut kept = Vec::new();
    for item in call.items(0)? {
        if !call.is_among(item, &kept)? {
            kept.push(item.clone());
        }
    }
    Ok(like_first(call, &kept))
}

fn element(call: &Call) -> Outcome {
    let (items, index) = (call.ordered_items(0)?, call.integer(1)?);
    let length = items.len() as i64;
    if length == 0 {
        return Err(call.needs(0, "a list with at least one element"));
    }
    Ok(items[index.rem_euclid(length) as usize].clone())
}

fn flatten(call: &Call) -> Outcome {
    call.items(0)?;
    let (mut leaves, mut marks) = (Vec::new(), Marks::NONE);
    let mut pending = vec![&call.args[0]];
    while let Some(value) = pending.pop() {
        match value.data() {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                call.charge_elements(value.known_len().ok_or(Inexact)?)?;
                marks |= value.marks();
                pending.extend(items.iter().rev());
            }
            Data::Unknown(Type::Any | Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                return Err(Inexact);
            }
            _ => leaves.push(value.clone()),
        }
    }
    Ok(Value::tuple(leaves).marked(marks))
}

fn matchkeys(call: &Call) -> Outcome {
    let common = unify(&[call.args[1].ty(), call.args[2].ty()]);
    let common =
        common.ok_or_else(|| invalid("the keys and the search set have no type in common"))?;
    let (keys, wanted) = (call.args[1].convert(&common)?, call.args[2].convert(&common)?);
    let (keys, wanted) = keys.as_items().zip(wanted.as_items()).ok_or(Inexact)?;
    let values = call.items(0)?;
    if values.len() != keys.len() {
        return Err(invalid("there must be as many keys as values"));
    }
    let mut kept = Vec::new();
    for (key, value) in keys.iter().zip(values) {
        if call.is_among(key, wanted)? {
            kept.push(value);
        }
    }
    Ok(like_first(call, kept))
}

fn reverse(call: &Call) -> Outcome {
    let items = call.items(0)?;
    call.charge_elements(call.args[0].known_len().ok_or(Inexact)?)?;
    Ok(like_first(call, items.iter().rev()))
}

fn slice(call: &Call) -> Outcome {
    let (items, start, end) = (call.ordered_items(0)?, call.count(1)?, call.count(2)?);
    let items = items.get(start..end).ok_or_else(|| {
        invalid(if start > end {
            "the start is after the end"
        } else {
            "the end is past the last element"
        })
    })?;
    call.charge_elements(items.len())?;
    Ok(like_first(call, items))
}

fn sort(call: &Call) -> Outcome {
    let mut strings = call.strings(0)?;
    strings.sort_unstable();
    Ok(Value::list(Type::String, strings.into_iter().map(Value::from)))
}
