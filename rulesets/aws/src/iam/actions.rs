//! AWS's list of actions.

use common::memo::{Memo, remembered};
use common::table::Table;
use common::wildcard;
use rlint_sdk::values::nearest;

/// A service's prefix, and some of its actions. Those are sorted as they are in lower case.
const ACTIONS: Table = Table(&[include_str!("../../data/actions.tsv")]);

/// Each takes a search among as many as a thousand names.
const MOST_SUGGESTIONS: usize = 100;

#[derive(Default)]
pub(crate) struct Actions {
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
        thread_local! {
            static IS_UNKNOWN: Memo<bool> = Memo::default();
            static NEAREST: Memo<Option<String>> = Memo::default();
        }
        let rows = || Vec::from_iter(ACTIONS.rows_of(&service.to_ascii_lowercase()).map(|[it]| it));
        let is_unknown = || {
            let rows = rows();
            !rows.is_empty() && !is_listed(&rows, name)
        };
        if !remembered(&IS_UNKNOWN, ACTIONS.0, action, is_unknown) {
            return None;
        }
        self.suggestions += 1;
        let near = if self.suggestions > MOST_SUGGESTIONS {
            None
        } else {
            remembered(&NEAREST, ACTIONS.0, action, || nearest_action(&rows(), name))
        };
        let advice =
            near.map(|it| format!("; did you mean \"{service}:{it}\"?")).unwrap_or_default();
        let verb = if name.contains(['*', '?']) { "matches" } else { "is" };
        Some(format!("{action:?} {verb} no action of {service}{advice}"))
    }
}

fn nearest_action(rows: &[&str], name: &str) -> Option<String> {
    let all = rows.iter().flat_map(|row| row.split(' '));
    match name.strip_suffix('*') {
        Some(start) => {
            nearest(start, all.filter_map(|it| it.get(..start.len()))).map(|it| format!("{it}*"))
        }
        None => nearest(name, all).map(String::from),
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
