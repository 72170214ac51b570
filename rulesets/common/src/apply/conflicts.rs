//! Finds two blocks that manage the same thing, and so undo each other at every apply.

use std::collections::BTreeMap;

use rlint_sdk::plan::{Instance, Plan};

use super::Tables;
use super::owners::{Owner, Owners};
use super::root::{Root, Wanted, ignores};
use crate::condition::{Condition, is_set};
use crate::identity::Identity;
use crate::table::entries;

pub const ABOUT: &str = "Finds two blocks that undo each other at every apply.

Inline rules or routes are all that a resource has, so it removes those of separate resources. Two \
resources for a setting of which there is only one, such as a bucket's policy, overwrite each other. \
The finding is at the later block. `ignore_changes` on the inline part settles the conflict.";

struct Row {
    /// The argument or nested block by which the first type manages it. Empty if it does nothing else.
    inline: &'static str,
    other_type: &'static str,
    /// How the other type refers to the first. Without `inline`, what the two must have in common.
    links: &'static str,
    /// It must hold for the other type, and without `inline` for both.
    condition: Condition,
    /// A list of the first type, and an argument of the other. They agree if the one holds the other.
    listed: Option<(&'static str, &'static str)>,
}

/// The rows of `type_name` whose other type is in the plan. Only those are parsed.
fn rows(
    tables: &Tables,
    type_name: &str,
    is_present: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Row> {
    let all = tables.conflicts.rows_of(type_name);
    all.filter(move |[_, other_type, ..]: &[_; 5]| is_present(other_type)).map(
        |[inline, other_type, links, condition, listed]| {
            let (condition, listed) = (Condition::parse(condition), listed.split_once(':'));
            Row { inline, other_type, links, condition, listed }
        },
    )
}

pub(super) fn want(tables: &Tables, type_name: &str, present: &[&str], wanted: &mut Wanted) {
    for row in rows(tables, type_name, |other| present.contains(&other)) {
        let (list, element) = row.listed.unwrap_or_default();
        wanted.add(type_name, [row.inline, list]);
        wanted.add(row.other_type, [element]);
        wanted.add_ignored_changes(type_name);
        for linked in [row.other_type].into_iter().chain(row.inline.is_empty().then_some(type_name))
        {
            wanted.add(linked, entries(row.links).chain(tables.scopes.iter().copied()));
            wanted.add(linked, row.condition.paths(""));
        }
    }
}

pub fn check(plan: &mut Plan, tables: &'static Tables) {
    let root = Root::of(plan, tables);
    let certain = |type_name| root.instances(type_name).iter().filter(|it| !it.may_be_absent);
    for type_name in root.by_type.keys() {
        for row in rows(tables, type_name, |other| root.by_type.contains_key(other)) {
            let links =
                Vec::from_iter(entries(row.links).map(|it| (it, Owners::new(&root, tables, it))));
            let key =
                |instance| row.condition_holds(instance).then(|| key(&root, &links, instance))?;
            let mut managers = BTreeMap::new();
            for instance in certain(type_name).filter(|it| !ignores(it, row.inline)) {
                let own = match row.inline {
                    "" => key(instance),
                    inline => {
                        has(instance, inline).then(|| vec![Owner::Instance(&instance.address)])
                    }
                };
                if let Some(own) = own {
                    managers.entry(own).or_insert(instance);
                }
            }
            for other in certain(row.other_type) {
                if let Some(&manager) = key(other).and_then(|key| managers.get(&key))
                    && manager.address != other.address
                    && !row.may_agree(manager, other)
                {
                    report(plan, &row, manager, other);
                }
            }
        }
    }
}

fn key<'r>(
    root: &Root,
    links: &[(&str, Owners<'r>)],
    instance: &'r Instance,
) -> Option<Vec<Owner<'r>>> {
    let part = |(link, owners): &(&str, Owners<'r>)| match link.contains('>') {
        true => owners.of(instance),
        false if instance.provider.is_empty() => None,
        false => Some(Owner::Outside(
            &instance.provider,
            vec![root.scope(instance, &instance.body, link)?],
        )),
    };
    links.iter().map(part).collect()
}

/// An empty list counts, since it removes everything.
fn has(instance: &Instance, inline: &str) -> bool {
    let argument = instance.body.argument(inline).map(|it| &it.value);
    argument.is_some_and(|value| is_set(value) || value.as_list().is_some())
        || !instance.body.blocks_at(inline).is_empty()
}

impl Row {
    fn condition_holds(&self, instance: &Instance) -> bool {
        self.condition.holds(&instance.body)
    }

    fn may_agree(&self, manager: &Instance, other: &Instance) -> bool {
        let Some((list, element)) = self.listed else { return false };
        let lacks = || {
            let element = Identity::of_value(&other.body.argument(element)?.value)?;
            let mut listed = manager.body.argument(list)?.value.as_list()?.iter();
            Some(listed.all(|it| Identity::of_value(it).is_some_and(|it| it != element)))
        };
        lacks() != Some(true)
    }
}

fn report(plan: &mut Plan, row: &Row, manager: &Instance, other: &Instance) {
    let (first, second) = (&manager.address, &other.address);
    let message = match row.inline {
        "" => {
            let link = row.links.split([',', '>', '=']).next().unwrap_or_default();
            format!(
                "{first} and {second} manage one setting of the same `{link}`, so each apply undoes the other; merge them"
            )
        }
        inline => format!(
            "{first} sets `{inline}` itself, so it and {second} undo each other at every apply; use only one of the two forms"
        ),
    };
    let headers = [manager.body.header, other.body.header];
    plan.report(headers[0].max(headers[1]), message).earlier(headers[0].min(headers[1]));
}
