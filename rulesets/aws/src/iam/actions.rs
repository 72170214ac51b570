//! AWS's list of actions.

use std::collections::BTreeMap;

use common::table::Table;
use common::wildcard;
use rlint_sdk::values::nearest;

/// A service's prefix, and some of its actions. Those are sorted as they are in lower case.
const ACTIONS: Table = Table(&[include_str!("../../data/actions.tsv")]);

/// Each takes a search among as many as a thousand names.
const MOST_SUGGESTIONS: usize = 100;

#[derive(Default)]
pub(crate) struct Actions {
    /// Of the services that were asked for so far.
    rows: BTreeMap<String, Vec<&'static str>>,
    suggestions: usize,
}

impl Actions {
    /// What is wrong with an action or pattern, if the list has its service and nothing that it matches.
    pub(crate) fn problem(&mut self, action: &str) -> Option<String> {
        let (service, name) = action.split_once(':')?;
        // What is no action by its form is refused as bad grammar.
        if name.is_empty() || name.contains([':', '$', '&']) {
            return None;
        }
        let rows = self.rows.entry(service.to_ascii_lowercase());
        let rows =
            rows.or_insert_with_key(|prefix| ACTIONS.rows_of(prefix).map(|[it]| it).collect());
        if rows.is_empty() || is_listed(rows, name) {
            return None;
        }
        self.suggestions += 1;
        let rows = if self.suggestions > MOST_SUGGESTIONS { &[] } else { &rows[..] };
        let all = rows.iter().flat_map(|row| row.split(' '));
        let near = match name.strip_suffix('*') {
            Some(start) => nearest(start, all.filter_map(|it| it.get(..start.len())))
                .map(|it| format!("{it}*")),
            None => nearest(name, all).map(String::from),
        };
        let advice =
            near.map(|it| format!("; did you mean \"{service}:{it}\"?")).unwrap_or_default();
        let verb = if name.contains(['*', '?']) { "matches" } else { "is" };
        Some(format!("{action:?} {verb} no action of {service}{advice}"))
    }
}

/// Only the rows that can have the pattern's fixed start are read.
fn is_listed(rows: &[&str], pattern: &str) -> bool {
    let start = pattern
        .split(['*', '?'])
        .next()
        .unwrap_or_default()
        .bytes()
        .map(|it| it.to_ascii_lowercase());
    let is_before = |row: &&str| row.bytes().map(|it| it.to_ascii_lowercase()).lt(start.clone());
    let first = rows.partition_point(is_before).saturating_sub(1);
    rows[first..].iter().flat_map(|row| row.split(' ')).any(|name| wildcard::matches(pattern, name))
}

#[test]
fn every_listed_action_is_found() {
    ACTIONS.assert_well_formed(2);
    let mut actions = Actions::default();
    for [service, names] in
        ACTIONS.rows().filter(|[service, _]| ["ec2", "s3", "iam"].contains(service))
    {
        for name in names.split(' ') {
            assert_eq!(actions.problem(&format!("{service}:{name}")), None);
        }
    }
}
