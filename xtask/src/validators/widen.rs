//! Makes a release's validators safe for later releases of its major that cannot be run.
//!
//! What those came to allow, the next major allows too. So only what both refuse is kept.

use std::collections::BTreeMap;

use schema::validators::{Group, Limit, Record, Test};

use super::Probed;

pub(crate) fn to_next_major(records: &mut BTreeMap<String, Record>, next: &Probed) {
    for (key, record) in records {
        let (Some(later), Some(paths)) = (next.records.get(key), next.paths.get(key)) else {
            continue;
        };
        let is_gone = |path: &String| !paths.contains(path);
        record.limits.retain(|path, (_, limit)| match later.limits.get(path) {
            Some((_, later)) => widen(limit, later),
            None => is_gone(path),
        });
        record.items.retain(|path, items| is_gone(path) || later.items.get(path) == Some(items));
        record.required.retain(|path| is_gone(path) || later.required.contains(path));
        for (scope, groups) in &mut record.groups {
            let later = later.groups.get(scope).map_or(&[][..], Vec::as_slice);
            groups.retain(|group| {
                let (Group::AtMostOne(members) | Group::Needs { one_of: members, .. }) = group;
                let mut paths = members
                    .iter()
                    .map(|it| format!("{scope}.{it}").trim_start_matches('.').to_owned());
                paths.any(|it| is_gone(&it)) || later.iter().any(|it| covers(it, group))
            });
        }
    }
}

/// Returns whether anything is left.
fn widen(limit: &mut Limit, later: &Limit) -> bool {
    if let (
        [Test::List { values, ignore_case }],
        [Test::List { values: more, ignore_case: any_case }],
    ) = (&mut limit.tests[..], &later.tests[..])
    {
        values.extend_from_slice(more);
        values.sort();
        values.dedup();
        *ignore_case |= any_case;
    } else if let ([own], [other]) = (&limit.tests[..], &later.tests[..])
        && own != other
    {
        limit.tests = vec![Test::Any(vec![own.clone(), other.clone()])];
    } else {
        limit.tests.retain(|it| later.tests.contains(it));
    }
    limit.also.extend_from_slice(&later.also);
    limit.also.sort();
    limit.also.dedup();
    !limit.tests.is_empty()
}

/// A need that has gained members stays, since rlint is silent beside one that was not probed.
fn covers(later: &Group, group: &Group) -> bool {
    match (later, group) {
        (Group::AtMostOne(all), Group::AtMostOne(some)) => some.iter().all(|it| all.contains(it)),
        (Group::Needs { when, one_of: all, .. }, Group::Needs { when: own, one_of: some, .. }) => {
            when == own
                && some.iter().all(|it| all.contains(it))
                && (some.len() > 1 || all.len() == 1)
        }
        _ => false,
    }
}
