//! The one type that several others convert to, as for the results of a conditional.

use smallvec::SmallVec;

use super::{Attribute, ByName, Type};

/// The most specific type to which all of `types` may convert, if there is one.
///
/// `Any` takes the type of the others if they are primitive or of several kinds, and else makes the
/// result `Any`.
pub fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    let mut types: SmallVec<[&Type; 4]> = types.into_iter().collect();
    types.dedup();
    if let [only] = types[..] {
        return Some(only.clone());
    }
    let has_any = types.contains(&&Type::Any);
    types.retain(|ty| **ty != Type::Any);
    let (first, kind) = (*types.first()?, std::mem::discriminant::<Type>);
    let is_one_kind = types.iter().all(|ty| kind(ty) == kind(first));
    let all = |is: fn(&Type) -> bool| types.iter().all(|ty| is(ty));
    let any = |is: fn(&Type) -> bool| types.iter().any(|ty| is(ty));

    if all(Type::is_primitive) {
        let unified = if is_one_kind { first } else { &Type::String };
        if types.contains(&unified) {
            return Some(unified.clone());
        }
        return has_any.then_some(Type::Any);
    }
    if any(|ty| matches!(ty, Type::Object(_))) && any(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    if has_any {
        let chosen = if is_one_kind { None } else { choose_collection(&types) };
        return chosen.or(Some(Type::Any));
    }
    let unified = if all(|ty| matches!(ty, Type::Map(_) | Type::Object(_))) {
        unify_keyed(&types)
    } else if all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_))) {
        unify_indexed(&types)
    } else if all(|ty| matches!(ty, Type::Set(_))) {
        unify_parts(&types).map(Type::set)
    } else {
        None
    };
    // Collections of one kind have their elements' common type, or none.
    if is_one_kind && first.element().is_some() {
        return unified.filter(|unified| accepts_all(unified, &types));
    }
    unified.filter(|unified| accepts_all(unified, &types)).or_else(|| choose_collection(&types))
}

fn accepts_all(to: &Type, types: &[&Type]) -> bool {
    types.iter().all(|ty| ty.converted(to).is_some())
}

/// The element type of a collection that holds the parts of any of `types`. The parts of tuples
/// or objects have to agree among themselves first.
fn unify_parts(types: &[&Type]) -> Option<Type> {
    let elements: Vec<&Type> = types.iter().filter_map(|ty| ty.element()).collect();
    if elements.len() == types.len() {
        return unify(elements);
    }
    let mut parts = Vec::new();
    for structure in types.iter().filter(|ty| ty.element().is_none()) {
        structure.for_each_part(|part| parts.push(part));
    }
    unify([&unify(parts)?].into_iter().chain(elements).collect::<SmallVec<[_; 4]>>())
}

/// Objects with the same attributes stay objects; any other mix is a map.
fn unify_keyed(types: &[&Type]) -> Option<Type> {
    let objects: Vec<&ByName<Attribute>> = types
        .iter()
        .filter_map(|ty| match ty {
            Type::Object(attributes) => Some(&**attributes),
            _ => None,
        })
        .collect();
    if objects.len() < types.len()
        || objects.iter().any(|other| !other.keys().eq(objects[0].keys()))
    {
        return unify_parts(types).map(Type::map);
    }
    let attributes = objects[0]
        .keys()
        .map(|name| Some((name.clone(), unify(objects.iter().map(|object| &object[name].ty))?)));
    attributes.collect::<Option<Vec<_>>>().map(Type::object)
}

/// Tuples of the same length stay tuples; any other mix is a list.
fn unify_indexed(types: &[&Type]) -> Option<Type> {
    let tuples: Vec<&[Type]> = types
        .iter()
        .filter_map(|ty| match ty {
            Type::Tuple(elements) => Some(&**elements),
            _ => None,
        })
        .collect();
    if tuples.len() < types.len() || tuples.iter().any(|other| other.len() != tuples[0].len()) {
        return unify_parts(types).map(Type::list);
    }
    let elements =
        (0..tuples[0].len()).map(|index| unify(tuples.iter().map(|tuple| &tuple[index])));
    elements.collect::<Option<_>>().map(Type::Tuple)
}

/// The last resort is one of the given types: a list rather than a set, and a map rather than an
/// object.
fn choose_collection(types: &[&Type]) -> Option<Type> {
    let has_map = types.iter().any(|ty| matches!(ty, Type::Map(_)));
    let is_candidate =
        |ty: &&Type| ty.element().is_some() || (has_map && matches!(ty, Type::Object(_)));
    let mut candidates: Vec<&Type> = types.iter().copied().filter(is_candidate).collect();
    candidates
        .sort_by_key(|ty| (matches!(ty, Type::Set(_) | Type::Object(_)), unification_order(ty)));
    candidates.dedup();
    candidates.into_iter().find(|candidate| accepts_all(candidate, types)).cloned()
}

/// Everything primitive converts to a string, so that is tried first, and `Any` last.
fn unification_order(ty: &Type) -> u8 {
    match ty {
        Type::String => 0,
        Type::Any => 2,
        _ => ty.element().map_or(1, unification_order),
    }
}
