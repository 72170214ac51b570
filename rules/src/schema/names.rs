//! What to say of a name that a schema lacks or has deprecated.

use rlint_sdk::values::nearest;
use schema::{Earlier, Name, Target, slip_of};

use crate::support::advice::suggestion;

/// How the message about an unknown name ends.
pub(super) struct Unknown<'k> {
    pub advice: String,
    /// The known name that stands in its place.
    pub meant: Option<&'k str>,
}

/// `None` if the release in use may have the name. `known` are those that could stand there, of
/// which the first wins if two are equally near.
pub(super) fn unknown<'k>(
    target: Target,
    name: Name,
    mut known: impl Iterator<Item = &'k str> + Clone,
) -> Option<Unknown<'k>> {
    let (provider, word) = (target.schema.name(), name.path.last().unwrap_or(&name.type_name));
    if let Some(earlier @ Earlier { major, .. }) = target.earlier(name) {
        let replacement = replacement(target, name, earlier);
        let advice = format!("; it was removed after {provider} {major}{}", instead(replacement));
        return Some(Unknown { advice, meant: known.find(|it| Some(*it) == replacement) });
    }
    let meant =
        if target.may_differ() { Some(slip_of(word, known)?) } else { nearest(word, known) };
    Some(match target.later(name) {
        // A later release of this major version may be the one that brought it.
        Some(_) if target.may_differ() => return None,
        Some(major) => Unknown { advice: format!("; it came with {provider} {major}"), meant },
        None => Unknown { advice: suggestion(meant), meant },
    })
}

/// What takes the place of a removed name, though its first replacement may have gone too.
fn replacement(target: Target, name: Name, earlier: Earlier) -> Option<&'static str> {
    let next = new_name(target, name).or(earlier.replacement)?;
    let path = beside(name, next);
    let next_name = match name.path {
        [] => Name { type_name: next, ..name },
        _ => Name { path: &path, ..name },
    };
    match target.earlier(next_name) {
        Some(later) if !next_name.is_in(target.schema) => {
            if later.major > earlier.major {
                replacement(target, next_name, later)
            } else {
                None
            }
        }
        _ => Some(next),
    }
}

/// How the message about a deprecated name ends, given what its deprecation names.
pub(super) fn deprecated(target: Target, name: Name, replacement: Option<&str>) -> String {
    instead(new_name(target, name).or(replacement))
}

/// What the schema calls a member that has only changed its name.
pub(super) fn new_name(target: Target, name: Name) -> Option<&'static str> {
    let new = target.ruleset.new_name(name, target.schema.major()?)?;
    has_sibling(target, name, new).then_some(new)
}

/// Whether the block that holds `name` takes `sibling`.
pub(super) fn has_sibling(target: Target, name: Name, sibling: &str) -> bool {
    Name { path: &beside(name, sibling), ..name }.is_in(target.schema)
}

fn beside<'n>(name: Name<'n>, sibling: &'n str) -> Vec<&'n str> {
    let outer = name.path.split_last().map_or(&[][..], |(_, outer)| outer);
    [outer, &[sibling]].concat()
}

fn instead(replacement: Option<&str>) -> String {
    replacement.map_or_else(String::new, |name| format!("; use `{name}`"))
}
