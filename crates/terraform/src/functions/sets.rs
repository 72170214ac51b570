//! Operations on sets.

use super::prelude::*;
use crate::value::unify;

const SET: Param = Param::of(Kind::Set(&Kind::Any));

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("setintersection", &[SET], SET.kind, |call| filter_first(call, true)).variadic(),
    Function::new("setproduct", &[ANY.container()], Kind::Any, setproduct).variadic(),
    Function::new("setsubtract", &[SET; 2], SET.kind, |call| filter_first(call, false)),
    Function::new("setunion", &[SET], SET.kind, setunion).variadic(),
];

/// The element type that all the arguments have in common, and their elements converted to it.
fn unified(call: &Call) -> Outcome<(Type, Vec<Vec<Value>>)> {
    // `[]` has no element type to take into account.
    let types: Vec<&Type> = (call.args.iter().enumerate())
        .filter_map(|(index, set)| {
            call.element_type(index).filter(|ty| **ty != Type::Any || set.known_len() != Some(0))
        })
        .collect();
    let element = if types.is_empty() { Some(Type::Any) } else { unify(types) };
    let element = element.ok_or_else(|| invalid("the sets' elements have no type in common"))?;
    let sets = (0..call.args.len()).map(|index| converted_items(call, index, &element));
    let sets = sets.collect::<Outcome<Vec<_>>>()?;
    // A type that is partly undecided settles differently for each set.
    let differs =
        |index| call.element_type(index).is_some_and(|ty| *ty != Type::Any && *ty != element);
    if element.has_any()
        && (sets.iter().flatten().any(|item| item.ty() != element)
            || (element == Type::Any && (0..sets.len()).any(differs)))
    {
        return Err(Inexact);
    }
    Ok((element, sets))
}

fn converted_items(call: &Call, index: usize, element: &Type) -> Outcome<Vec<Value>> {
    call.items(index)?.iter().map(|item| Ok(item.convert(element)?)).collect()
}

fn setunion(call: &Call) -> Outcome {
    let (element, sets) = unified(call)?;
    Ok(Value::set(element, sets.concat()))
}

/// The elements of the first set that are in all of the others, or in none.
fn filter_first(call: &Call, shared: bool) -> Outcome {
    let (element, mut sets) = unified(call)?;
    let mut kept = sets.remove(0);
    for other in sets {
        for item in std::mem::take(&mut kept) {
            if call.is_among(&item, &other)? == shared {
                kept.push(item);
            }
        }
    }
    Ok(Value::set(element, kept))
}

fn setproduct(call: &Call) -> Outcome {
    if call.args.len() < 2 {
        return Err(invalid("a product needs at least two collections"));
    }
    let (mut types, mut factors) = (Vec::new(), Vec::new());
    for (index, arg) in call.args.iter().enumerate() {
        call.items(index)?;
        call.charge(arg.weight())?;
        let element = match arg.ty() {
            Type::Tuple(types) if types.is_empty() => Some(Type::Any),
            Type::Tuple(types) => unify(&*types),
            other => other.element().cloned(),
        };
        let element = element.ok_or_else(|| {
            call.needs(index, "a collection whose elements have a type in common")
        })?;
        let items = converted_items(call, index, &element)?;
        if arg.known_len().is_none()
            || (element.has_any() && items.iter().any(|item| item.ty() != element))
        {
            return Err(Inexact);
        }
        factors.push(items);
        types.push(element);
    }

    let count = factors.iter().map(Vec::len).fold(1, usize::saturating_mul);
    let heaviest = |items: &Vec<Value>| items.iter().map(Value::weight).max().unwrap_or(0);
    call.charge(count.saturating_mul(
        factors.iter().map(heaviest).fold(Budget::ELEMENT, usize::saturating_add),
    ))?;
    let rows = (0..count).map(|row| {
        let mut stride = count;
        Value::tuple(factors.iter().map(|items| {
            stride /= items.len();
            items[row / stride % items.len()].clone()
        }))
    });
    let has_set = call.args.iter().any(|arg| matches!(arg.data(), Data::Set(_)));
    Ok(if has_set {
        Value::set(Type::tuple(types), rows)
    } else {
        Value::list(Type::tuple(types), rows)
    })
}
