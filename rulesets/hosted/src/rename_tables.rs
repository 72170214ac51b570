//! Holds each row of the tables in `renames/` to the embedded schemas.

use rlint_sdk::schema::TypeKind;
use schema::store::{self, Deprecations, StoredProvider};
use schema::{Member, Rename, Ruleset, Shape};
use terraform::value::Type;

#[test]
fn every_row_is_a_plain_rename() {
    let mut faults = Vec::new();
    for ruleset in crate::all_rules().schema_rulesets() {
        let lines = ruleset.renames.lines().filter(|line| !line.starts_with('#'));
        assert_eq!(lines.count(), ruleset.renames().count(), "a row of {} is cut", ruleset.name);
        assert!(ruleset.renames().is_sorted_by_key(|row| row.major), "{}", ruleset.name);
        for row in ruleset.renames() {
            let provider = store::find(ruleset.providers[0]).unwrap();
            faults.extend(fault(ruleset, provider, row).map(|fault| format!("{row:?}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn fault(ruleset: &Ruleset, provider: &StoredProvider, row: Rename) -> Option<&'static str> {
    let type_name = if row.kind == TypeKind::Provider { provider.name() } else { row.type_name };
    let shape = |major| {
        provider.major(major)?.shape(row.kind, type_name, Deprecations::OfLastRelease).unwrap()
    };
    let (outer, old) = row.old_path.rsplit_once('.').unwrap_or(("", row.old_path));
    let (before, after) = (shape(row.major - 1), shape(row.major));
    let Some(holder) = after.as_ref().and_then(|it| nested(it, outer, |name| name)) else {
        return Some("the major version lacks the type or block");
    };
    let Some(new) = holder.members.get(row.new) else {
        return Some("the major version lacks the new name");
    };
    // The oldest embedded major version has none before it to compare with.
    provider.major(row.major - 1)?;

    // The blocks around it may have been renamed too.
    let former = |name| {
        let mut rows = ruleset.renames();
        let renamed =
            rows.find(|it| (it.major, it.type_name, it.new) == (row.major, row.type_name, name));
        renamed.and_then(|it| it.old_path.rsplit('.').next()).unwrap_or(name)
    };
    let Some(old) = before.as_ref().and_then(|it| nested(it, outer, former)?.members.get(old))
    else {
        return Some("the major version before lacks the old name");
    };
    (!takes_same_value(old, new)).then_some("the two names take different values")
}

fn nested<'s, 'p>(
    shape: &'s Shape,
    path: &'p str,
    spell: impl Fn(&'p str) -> &'p str,
) -> Option<&'s Shape> {
    let mut names = path.split('.').filter(|name| !name.is_empty());
    names.try_fold(shape, |shape, name| Some(&shape.members.get(spell(name))?.inner.as_ref()?.1))
}

/// A list and a set are written alike, and some sources give no types.
fn takes_same_value(old: &Member, new: &Member) -> bool {
    match (&old.ty, &new.ty) {
        _ if old.inner.is_some() || new.inner.is_some() => {
            old.inner.is_some() == new.inner.is_some()
        }
        (Some(Type::List(old) | Type::Set(old)), Some(Type::List(new) | Type::Set(new))) => {
            old == new || **new == Type::Any
        }
        (None | Some(Type::Any), _) | (_, None | Some(Type::Any)) => true,
        (old, new) => old == new,
    }
}
