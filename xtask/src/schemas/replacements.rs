//! Finds the name that a deprecation recommends. Only a name that the schema has counts.

use std::sync::LazyLock;

use regex::Regex;
use rlint_sdk::schema::TypeKind;
use schema::store::record::{Body, Deprecation, Types};

use super::document::{Document, Notice};

/// A phrase that recommends something, and the word that follows it and any filler.
static RECOMMENDATION: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = "use|using|in favou?r (?:of|for)|(?:replaced|superseded|superceded) (?:by|with)\
                   |(?:renamed|moved?|migrate|switch) to|renamed|configure|prefer";
    let filler = "the|an?|new|top-level|property|field|argument|attribute|parameter|resource|block\
                  |data source";
    let pattern = format!(
        r#"(?i)(?<denial>not |n't |longer )?\b(?:{phrases}):? (?:(?:{filler}) )*[`'"\[]*(?<name>\w+(?:(?:\.|\[\d\]\.)\w+)*)"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(super) fn add(document: &mut Document) {
    for notice in &document.notices {
        let replacement = find(notice, &document.types);
        let body = document.types.bodies.get_mut(&notice.key);
        if let Some(deprecation) = body.and_then(|body| deprecation_at(body, &notice.path)) {
            deprecation.replacement = replacement;
        }
    }
}

fn deprecation_at<'a>(body: &'a mut Body, path: &[String]) -> Option<&'a mut Deprecation> {
    match path {
        [] => body.deprecation.as_mut(),
        [name] => body.fields.get_mut(name)?.deprecation.as_mut(),
        [name, rest @ ..] => deprecation_at(body.fields.get_mut(name)?.body_mut()?, rest),
    }
}

fn find(notice: &Notice, types: &Types) -> Option<String> {
    // A description is also about other things, until it comes to the deprecation.
    let description = notice.description.as_deref().unwrap_or_default();
    let start = description.to_ascii_lowercase().find("deprecat").unwrap_or(description.len());
    let text = notice.message.as_deref().unwrap_or(&description[start..]);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");

    let recommendations = RECOMMENDATION.captures_iter(&text);
    recommendations.filter(|it| it.name("denial").is_none()).find_map(|it| {
        let words = it["name"].split(['.', '[', ']']);
        let words: Vec<_> = words.filter(|word| word.starts_with(char::is_alphabetic)).collect();
        // The same name in another block would read as advice to change nothing.
        resolve(&words, notice, types).filter(|name| Some(name) != notice.path.last())
    })
}

/// The dotted name, if `words` name another type, or a member that is beside the deprecated one or
/// beside a block around it.
fn resolve(words: &[&str], notice: &Notice, types: &Types) -> Option<String> {
    let (kind, type_name) = &notice.key;
    let (first, rest) = words.split_first()?;
    let words = if first == type_name { rest } else { words };
    let first = words.first()?;
    let mut kinds = [*kind, TypeKind::Resource, TypeKind::Data, TypeKind::Ephemeral].into_iter();
    if let Some(other) = kinds.find_map(|kind| types.bodies.get(&(kind, (*first).into()))) {
        let words = if is_current(other, &words[1..]) { words } else { &words[..1] };
        return other.deprecation.is_none().then(|| words.join("."));
    }

    let mut body = types.bodies.get(&notice.key);
    for name in &notice.path {
        if is_current(body?, words) {
            return Some(words.join("."));
        }
        body = body?.fields[name].body();
    }
    None
}

/// Whether there is a member at `path`, and neither it nor a block around it is deprecated.
fn is_current(body: &Body, path: &[&str]) -> bool {
    let Some((name, rest)) = path.split_first() else {
        return true;
    };
    body.fields.get(*name).is_some_and(|field| {
        field.deprecation.is_none()
            && (rest.is_empty() || field.body().is_some_and(|inner| is_current(inner, rest)))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::document;
    use super::*;

    fn replacement(message: &str) -> Option<String> {
        let string = json!({ "type": "string", "optional": true });
        let old = json!({ "type": "string", "deprecated": true, "deprecation_message": message });
        let lid = json!({ "nesting_mode": "list", "block": { "attributes": { "size": string } } });
        let jar =
            json!({ "attributes": { "old": old, "label": string }, "block_types": { "lid": lid } });
        let types = json!({ "pantry_jar": { "block": jar }, "pantry_tag": {} });
        let json = json!({ "provider_schemas": { "pantry": { "resource_schemas": types } } });
        let document = document::read(&json.to_string(), "pantry").unwrap();
        find(&document.notices[0], &document.types)
    }

    #[test]
    fn a_recommended_name_is_found() {
        for (message, expected) in [
            ("use label attribute instead", "label"),
            ("`old` goes away in favour of the\n property `label`.", "label"),
            ("Superseded by 'lid.0.size'", "lid.size"),
            ("Use pantry_jar.lid[0].size.", "lid.size"),
            ("Do not use label; use the pantry_tag resource", "pantry_tag"),
        ] {
            assert_eq!(replacement(message).as_deref(), Some(expected), "{message}");
        }
    }

    #[test]
    fn other_words_are_no_replacement() {
        for message in ["Conflicts with label", "Use `sticker`", "Stop using old", "Use lid.color"]
        {
            assert_eq!(replacement(message), None, "{message}");
        }
    }
}
