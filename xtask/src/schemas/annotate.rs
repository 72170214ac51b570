//! Says what is deprecated and what is secret in a major. Bindings know neither, so both come from
//! programs: the major's own, those of the major before, or those of a provider that it includes.

use schema::Syntax;
use schema::store::record::{Body, Content, Deprecation, Field, Types, ValueType};

use super::merge::are_alike;

/// Words that are common in the names of secrets. A wrong guess only hides a value in a report.
const SECRET_WORDS: &[&str] = &[
    "password",
    "passphrase",
    "secret",
    "secrets",
    "token",
    "credential",
    "credentials",
    "key",
    "keys",
    "connection_string",
    "sensitive",
    "plaintext",
    "certificate",
    "pem",
    "pfx",
    "sas",
    "wo",
];

/// How the schema that knows stands to the major.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Donor {
    /// It is the major's first release, or the major before.
    First,
    Later,
    /// It is the same major of another provider, and already annotated.
    Included,
}

/// Starts afresh: nothing is deprecated, and a secret is known only by its name.
pub(super) fn guess(types: &mut Types) {
    types.bodies.values_mut().for_each(guess_in);
}

fn guess_in(body: &mut Body) {
    body.deprecation = None;
    for (name, field) in &mut body.fields {
        field.deprecation = None;
        field.sensitive = may_be_secret(name, field);
        field.body_mut().into_iter().for_each(guess_in);
    }
}

pub(super) fn may_be_secret(name: &str, field: &Field) -> bool {
    let is_plain = matches!(field.content, Content::Value(ValueType::Bool | ValueType::Number));
    let name = format!("_{name}_");
    !is_plain
        && field.syntax != Syntax::Block
        && SECRET_WORDS.iter().any(|word| name.contains(&format!("_{word}_")))
}

/// Takes the word of `known` on every name that it has. Call it with the oldest first.
pub(super) fn learn(types: &mut Types, known: &Types, donor: Donor) {
    for (key, body) in &mut types.bodies {
        if let Some(known) = known.bodies.get(key) {
            update(&mut body.deprecation, known.deprecation.as_ref(), donor);
            learn_in(body, known, donor);
        }
    }
}

fn learn_in(body: &mut Body, known: &Body, donor: Donor) {
    for (name, field) in &mut body.fields {
        let Some(known) = known.fields.get(name) else {
            continue;
        };
        if is_changed(field, known) {
            field.sensitive |= known.sensitive;
            continue;
        }
        field.sensitive = known.sensitive;
        update(&mut field.deprecation, known.deprecation.as_ref(), donor);
        if let Some((body, known)) = field.body_mut().zip(known.body()) {
            learn_in(body, known, donor);
        }
    }
}

/// Whether a name has come to mean something else. A merged field that takes several forms has
/// not.
fn is_changed(field: &Field, known: &Field) -> bool {
    match (&field.content, &known.content) {
        (Content::Value(ValueType::Any), _) => false,
        (Content::Value(now), Content::Value(before)) => !are_alike(now, before),
        (Content::Value(_), Content::Objects(..)) => true,
        _ => false,
    }
}

fn update(deprecation: &mut Option<Deprecation>, known: Option<&Deprecation>, donor: Donor) {
    let before = deprecation.take().unwrap_or_default();
    *deprecation = known.map(|known| Deprecation {
        from_start: match donor {
            Donor::First => true,
            Donor::Later => before.from_start,
            Donor::Included => known.from_start,
        },
        replacement: known.replacement.clone().or(before.replacement),
    });
}

#[cfg(test)]
mod tests {
    use rlint_sdk::schema::TypeKind;
    use serde_json::{Value, json};

    use super::super::document;
    use super::*;

    fn types(attributes: &Value) -> Types {
        let jar = json!({ "jar": { "block": { "attributes": attributes } } });
        let json = json!({ "provider_schemas": { "pantry": { "resource_schemas": jar } } });
        document::read(&json.to_string(), "pantry").unwrap().types
    }

    fn field<'a>(types: &'a Types, name: &str) -> &'a Field {
        &types.bodies[&(TypeKind::Resource, "jar".into())].fields[name]
    }

    #[test]
    fn the_last_word_counts_and_the_first_is_kept_apart() {
        let old = json!({ "type": "string", "deprecated": true });
        let (current, number) = (json!({ "type": "string" }), json!({ "type": "number" }));
        let first = json!({ "early": old, "late": current, "undone": old, "changed": old });
        let last = json!({ "early": old, "late": old, "undone": current });
        let all =
            json!({ "early": current, "late": current, "undone": current, "changed": number });
        let mut major = types(&all);
        learn(&mut major, &types(&first), Donor::First);
        learn(&mut major, &types(&last), Donor::Later);
        let from_start = |name| field(&major, name).deprecation.as_ref().map(|it| it.from_start);
        let found = ["early", "late", "undone", "changed"].map(from_start);
        assert_eq!(found, [Some(true), Some(false), None, None]);
    }

    #[test]
    fn a_secret_is_guessed_only_where_no_program_knows() {
        let text = json!({ "type": "string" });
        let mut major =
            types(&json!({ "api_key": text, "key": text, "keyboard": text, "pin": text }));
        guess(&mut major);
        let known = json!({ "key": text, "pin": { "type": "string", "sensitive": true } });
        learn(&mut major, &types(&known), Donor::Later);
        let found = ["api_key", "key", "keyboard", "pin"].map(|name| field(&major, name).sensitive);
        assert_eq!(found, [true, false, false, true]);
    }
}
