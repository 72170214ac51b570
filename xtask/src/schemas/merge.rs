//! Merges the schemas of two releases into one that takes whatever either takes.
//!
//! Deprecations and secrets are left to [`super::annotate`], since only some sources know them.

use std::collections::BTreeMap;

use globset::GlobSet;
use rlint_sdk::schema::TypeKind;
use schema::store::record::{Body, Content, Field, Types, ValueType};
use schema::{Repeat, Syntax};

pub(super) fn types(mut old: Types, new: Types) -> Types {
    let mut bodies = BTreeMap::new();
    for (key, mut newer) in new.bodies {
        match old.bodies.remove(&key) {
            Some(older) => newer = body(older, newer),
            None => newer.fields.values_mut().for_each(untype_objects),
        }
        bodies.insert(key, newer);
    }
    for (key, mut older) in old.bodies {
        if key.0 == TypeKind::Ephemeral && !new.lists_ephemeral {
            open(&mut older);
        }
        bodies.insert(key, older);
    }
    Types { bodies, lists_ephemeral: new.lists_ephemeral }
}

fn body(mut old: Body, new: Body) -> Body {
    if is_blank(&new) {
        open(&mut old);
        return old;
    }
    if is_blank(&old) {
        return new;
    }
    let mut fields = BTreeMap::new();
    for (name, mut newer) in new.fields {
        if let Some(older) = old.fields.remove(&name) {
            newer = field(older, newer);
        } else {
            newer.least = 0;
            untype_objects(&mut newer);
        }
        fields.insert(name, newer);
    }
    fields.extend(old.fields.into_iter().map(|(name, it)| (name, Field { least: 0, ..it })));
    Body { fields, ..new }
}

/// Whether its source left out what it holds.
pub(super) fn is_blank(body: &Body) -> bool {
    body.open && body.fields.is_empty()
}

fn field(old: Field, new: Field) -> Field {
    let mut content = content(old.content, new.content);
    // A block may leave out what a value of the type may not.
    if let Content::Value(_) = &content
        && (old.syntax == Syntax::Block || new.syntax == Syntax::Block)
        && let Some((repeat, body)) = into_objects(content.clone())
    {
        content = Content::Objects(repeat, body);
    }
    let syntax = match &content {
        Content::Value(ty) => syntax_of(ty),
        _ if old.syntax == new.syntax => new.syntax,
        _ => Syntax::Either,
    };
    Field {
        syntax,
        least: old.least.min(new.least),
        most: old.most.zip(new.most).map(|(old, new)| old.max(new)),
        read_only: old.read_only && new.read_only,
        content,
        ..new
    }
}

fn content(old: Content, new: Content) -> Content {
    match (old, new) {
        (Content::Unknown, known) | (known, Content::Unknown) => known,
        (Content::Value(ty), other) if is_of_type(&other, &ty) => Content::Value(ty),
        (other, Content::Value(ty)) if is_of_type(&other, &ty) => Content::Value(ty),
        (old, new) => match (into_objects(old), into_objects(new)) {
            (Some((old_repeat, old)), Some((repeat, new))) => {
                // The rules accept an index into a single object, but no name in a sequence.
                let repeat = if old_repeat == repeat { repeat } else { Repeat::Once };
                Content::Objects(repeat, body(old, new))
            }
            (Some((_, mut only)), None) | (None, Some((_, mut only))) => {
                open(&mut only);
                Content::Objects(Repeat::Once, only)
            }
            (None, None) => Content::Value(ValueType::Any),
        },
    }
}

/// Whether `content` describes `ty`, as bindings do with objects, having no word for their types.
fn is_of_type(content: &Content, ty: &ValueType) -> bool {
    match content {
        Content::Unknown => true,
        Content::Value(own) => are_alike(own, ty),
        Content::Objects(repeat, body) => fields_of(ty).is_some_and(|(own_repeat, types)| {
            let mut pairs = body.fields.values().zip(types.values());
            own_repeat == *repeat
                && body.fields.keys().eq(types.keys())
                && pairs.all(|(field, ty)| is_of_type(&field.content, ty))
        }),
    }
}

/// Whether two types take the same values, as lists and sets do.
pub(super) fn are_alike(one: &ValueType, other: &ValueType) -> bool {
    use ValueType::{List, Map, Object, Set};
    match (one, other) {
        (List(one) | Set(one), List(other) | Set(other)) | (Map(one), Map(other)) => {
            are_alike(one, other)
        }
        (Object(one), Object(other)) => {
            one.keys().eq(other.keys())
                && one.values().zip(other.values()).all(|(one, other)| are_alike(one, other))
        }
        _ => one == other,
    }
}

/// Terraform takes a list or set of objects as blocks too.
pub(super) fn syntax_of(ty: &ValueType) -> Syntax {
    match fields_of(ty) {
        Some((Repeat::Sequence, _)) => Syntax::Either,
        _ => Syntax::Argument,
    }
}

/// The fields of an object type, or of the elements of a collection of objects.
fn fields_of(ty: &ValueType) -> Option<(Repeat, &BTreeMap<String, ValueType>)> {
    let (repeat, element) = match ty {
        ValueType::List(element) | ValueType::Set(element) => (Repeat::Sequence, &**element),
        ValueType::Map(element) => (Repeat::Map, &**element),
        other => (Repeat::Once, other),
    };
    match element {
        ValueType::Object(fields) => Some((repeat, fields)),
        _ => None,
    }
}

/// The objects that it is made of. Those of a type get optional fields.
pub(super) fn into_objects(content: Content) -> Option<(Repeat, Body)> {
    match content {
        Content::Unknown => None,
        Content::Objects(repeat, body) => Some((repeat, body)),
        Content::Value(ty) => {
            let (repeat, types) = fields_of(&ty)?;
            let fields = types.iter().map(|(name, ty)| {
                let content = Content::Value(ty.clone());
                (name.clone(), Field { syntax: syntax_of(ty), content, ..Field::default() })
            });
            Some((repeat, Body { fields: fields.collect(), ..Body::default() }))
        }
    }
}

/// A value of an object type must have every field. For an argument that came during the major,
/// nothing says which fields it had at first.
fn untype_objects(field: &mut Field) {
    if field.read_only {
        return;
    }
    if let Content::Value(_) = &field.content
        && let Some((repeat, body)) = into_objects(field.content.clone())
    {
        field.content = Content::Objects(repeat, body);
    }
    if let Some(body) = field.body_mut() {
        body.fields.values_mut().for_each(untype_objects);
    }
}

/// Gives up all that a later release may have changed, at any depth.
fn open(body: &mut Body) {
    body.open = true;
    for field in body.fields.values_mut() {
        (field.least, field.most, field.read_only) = (0, None, false);
        untype_objects(field);
        field.body_mut().into_iter().for_each(open);
    }
}

/// Merges the types and members of `donor` whose dotted paths match into `target`.
pub(super) fn backport(target: &mut Types, donor: &Types, paths: &GlobSet) {
    for (key @ (_, name), newer) in &donor.bodies {
        if paths.is_match(name) {
            let older = target.bodies.remove(key).unwrap_or_else(|| newer.clone());
            target.bodies.insert(key.clone(), body(older, newer.clone()));
        } else if let Some(older) = target.bodies.get_mut(key) {
            backport_fields(older, newer, name, paths);
        }
    }
}

fn backport_fields(target: &mut Body, donor: &Body, path: &str, paths: &GlobSet) {
    for (name, newer) in &donor.fields {
        let path = format!("{path}.{name}");
        if paths.is_match(&path) {
            let older = target.fields.remove(name);
            let older = older.unwrap_or_else(|| Field { least: 0, ..newer.clone() });
            target.fields.insert(name.clone(), field(older, newer.clone()));
        } else if let Some(newer) = newer.body()
            && let Some(older) = target.fields.get_mut(name).and_then(Field::body_mut)
        {
            backport_fields(older, newer, &path, paths);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::document;
    use super::*;

    fn jar(block: &Value) -> Body {
        let types = json!({ "resource_schemas": { "jar": { "block": block } } });
        let json = json!({ "provider_schemas": { "pantry": types } }).to_string();
        let mut bodies = document::read(&json, "pantry").unwrap().types.bodies;
        bodies.remove(&(TypeKind::Resource, "jar".into())).unwrap()
    }

    fn with_attributes(attributes: &Value) -> Body {
        jar(&json!({ "attributes": attributes }))
    }

    #[test]
    fn an_argument_is_required_only_if_both_require_it() {
        let (needed, free) = (json!({ "required": true }), json!({ "optional": true }));
        let old = json!({ "both": needed, "eased": needed, "gone": needed, "tightened": free });
        let new = json!({ "both": needed, "eased": free, "new": needed, "tightened": needed });
        let fields = body(with_attributes(&old), with_attributes(&new)).fields;
        let least: Vec<_> = fields.iter().map(|(name, it)| (name.as_str(), it.least)).collect();
        assert_eq!(least, [("both", 1), ("eased", 0), ("gone", 0), ("new", 0), ("tightened", 0)]);
    }

    #[test]
    fn a_type_that_changed_is_given_up() {
        let of_type = |ty| with_attributes(&json!({ "it": { "type": ty, "optional": true } }));
        let merged = |old, new| body(of_type(old), of_type(new)).fields.remove("it").unwrap();
        assert_eq!(merged(json!("bool"), json!("string")).content, Content::Value(ValueType::Any));

        let objects = |fields| json!(["list", ["object", fields]]);
        let (few, more) = (json!({ "a": "bool" }), json!({ "a": "bool", "b": "bool" }));
        let same = merged(objects(few.clone()), objects(few.clone()));
        assert!(matches!(same.content, Content::Value(ValueType::List(_))));
        let grown = merged(objects(few), objects(more));
        assert_eq!((grown.syntax, grown.body().unwrap().fields.len()), (Syntax::Either, 2));
    }

    #[test]
    fn a_block_that_became_an_argument_may_be_either() {
        let inner = json!({ "attributes": { "a": { "type": "bool", "optional": true } } });
        let block = json!({ "nesting_mode": "list", "max_items": 1, "block": inner });
        let argument = json!({ "type": ["object", { "a": "bool" }], "optional": true });
        let old = jar(&json!({ "block_types": { "it": block } }));
        let field = body(old, with_attributes(&json!({ "it": argument }))).fields.remove("it");
        let field = field.unwrap();
        assert_eq!((field.syntax, field.most), (Syntax::Either, None));
        assert!(field.body().is_some());
    }

    #[test]
    fn only_a_later_source_that_says_nothing_opens_a_body() {
        let known = with_attributes(&json!({ "size": { "required": true } }));
        let blank = Body { open: true, ..Body::default() };
        assert_eq!(body(blank.clone(), known.clone()), known);
        let opened = body(known, blank);
        assert!(opened.open && opened.fields["size"].least == 0);
    }
}
