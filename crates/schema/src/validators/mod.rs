//! What the providers' own validators refuse, which their schemas do not say.
//!
//! `cargo xtask validators` finds it by asking the real providers.

mod format;
mod limit;
pub mod pack;
mod pattern;
mod record;

use std::sync::OnceLock;

use rlint_sdk::schema::TypeKind;
use terraform::value::Type;

pub use self::format::Format;
pub use self::limit::{Limit, Test};
use self::pack::Pack;
pub use self::pattern::Pattern;
pub use self::record::{Group, Holds, Items, Record};
use crate::model::{Member, Shape};

/// Each address with its [`Pack`].
static PACKS: &[(&str, &[u8])] = include!("../../data/validators/index.rs");

/// Gives the members of a type's `shape` their limits, and its blocks their groups. `address` is in
/// lower case and has no host.
///
/// # Errors
/// A message for the user, if the embedded data is damaged.
pub(crate) fn attach(
    shape: &mut Shape,
    address: &str,
    major: u64,
    kind: TypeKind,
    type_name: &str,
) -> Result<(), String> {
    static OPENED: [OnceLock<Option<Pack>>; PACKS.len()] = [const { OnceLock::new() }; _];
    let Some(at) = PACKS.iter().position(|it| it.0 == address) else {
        return Ok(());
    };
    let pack = OPENED[at].get_or_init(|| Pack::open(PACKS[at].1)).as_ref();
    pack.and_then(|it| attach_from(it, shape, major, &pack::key(kind, type_name))).ok_or_else(
        || {
            format!(
                "The validators of {address} in this copy of rlint are damaged; install it again."
            )
        },
    )
}

/// Whether a program of the provider at `address` was probed.
pub(crate) fn has_any(address: &str) -> bool {
    PACKS.iter().any(|it| it.0 == address)
}

fn attach_from(pack: &Pack, shape: &mut Shape, major: u64, key: &str) -> Option<()> {
    // A major that could not be run keeps the validators of the one before.
    if let Some(&probed) = pack.majors.iter().rfind(|&&it| it <= major) {
        apply(pack.record(key, probed)?, shape, probed != major);
    }
    Some(())
}

/// A record holds for the names that `shape` still has.
fn apply(record: Record, shape: &mut Shape, is_carried_over: bool) {
    for (path, (holds, limit)) in record.limits {
        if let Some(member) = member_at(shape, &path)
            && member.ty.as_ref().and_then(Holds::of) == Some(holds)
        {
            member.limit = Some(Box::new(limit));
            member.lists_may_have_grown = is_carried_over;
        }
    }
    for (path, items) in record.items {
        if let Some(member) = member_at(shape, &path) {
            member.items = items;
        }
    }
    // Another major's schema may have made a block optional without showing it.
    for path in &record.required {
        if !is_carried_over && let Some(member) = member_at(shape, path) {
            member.least = member.least.max(1);
        }
    }
    for (path, groups) in record.groups {
        if let Some(shape) = shape_at(shape, &path) {
            let names = record.names.get(&path);
            let groups = groups.into_iter().filter_map(|group| fitted(group, shape, names));
            let mut groups: Vec<_> = groups.collect();
            // What meets a narrow need also meets a wider one, which then goes unsaid.
            groups.sort_by_key(
                |it| if let Group::Needs { one_of, .. } = it { one_of.len() } else { 0 },
            );
            shape.groups = groups;
        }
    }
    if let Some(id) = shape.members.get_mut("id") {
        id.read_only |= record.refuses_id && id.least == 0;
    }
}

/// What is left of `group` for `shape`, whose members were `probed_names` when it was found.
fn fitted(group: Group, shape: &mut Shape, probed_names: Option<&Vec<String>>) -> Option<Group> {
    let Group::Needs { when, one_of, .. } = group else {
        return Some(group);
    };
    // What is required has a finding of its own when it is missing.
    let is_optional = |path: &String| {
        member_at(shape, path)
            .is_some_and(|it| !it.read_only && (it.least == 0 || path.contains('.')))
    };
    if !one_of.iter().all(is_optional) {
        return None;
    }
    let is_new = |name: &&String| probed_names.is_some_and(|names| !names.contains(name));
    let unprobed = shape.members.keys().filter(is_new).cloned().collect();
    Some(Group::Needs { when, one_of, unprobed })
}

fn member_at<'s>(shape: &'s mut Shape, path: &str) -> Option<&'s mut Member> {
    let (outer, name) = path.rsplit_once('.').unwrap_or(("", path));
    shape_at(shape, outer)?.members.get_mut(name)
}

fn shape_at<'s>(shape: &'s mut Shape, path: &str) -> Option<&'s mut Shape> {
    let mut names = path.split_terminator('.');
    names.try_fold(shape, |outer, name| Some(&mut outer.members.get_mut(name)?.inner.as_mut()?.1))
}

impl Holds {
    fn of(ty: &Type) -> Option<Self> {
        match (ty, ty.element()) {
            (Type::String, _) => Some(Self::String),
            (Type::Number, _) => Some(Self::Number),
            (_, Some(Type::String)) => Some(Self::Strings),
            (_, Some(Type::Number)) => Some(Self::Numbers),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests;
