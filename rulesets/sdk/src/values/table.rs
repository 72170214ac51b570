//! A table of value rules, searched in place so that starting costs nothing.

use serde_json::value::RawValue;

use crate::protocol::{Settings, ValueLimits};
use crate::{Constraint, Severity};

/// Value rules, one a line, **sorted by resource type** (bytewise), with four tab-separated
/// columns: resource type, attribute path, rule name, and a [`crate::Constraint`] as JSON.
///
/// A rule may have several rows. All are on by default. Unknown, null and sensitive values pass.
#[derive(Clone, Copy)]
pub struct ValueTable {
    rows: &'static str,
    lists: &'static [(&'static str, &'static str)],
    pub(crate) severity: Severity,
    pub(crate) deep: bool,
}

/// One line of a [`ValueTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub resource: &'static str,
    pub attribute: &'static str,
    pub rule: &'static str,
    pub constraint: &'static str,
}

impl Row {
    fn parse(line: &'static str) -> Self {
        let mut columns = line.splitn(4, '\t');
        let mut column = || columns.next().unwrap_or_default();
        Self { resource: column(), attribute: column(), rule: column(), constraint: column() }
    }
}

impl ValueTable {
    /// A table whose findings are errors.
    pub const fn new(rows: &'static str) -> Self {
        Self { rows, lists: &[], severity: Severity::Error, deep: false }
    }

    /// The lists that constraints name: each a name, and its values one a line.
    pub const fn lists(mut self, lists: &'static [(&'static str, &'static str)]) -> Self {
        self.lists = lists;
        self
    }

    pub const fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// Runs these rules only with `deep_check = true`, which a constraint's `operation` needs.
    pub const fn deep(mut self) -> Self {
        self.deep = true;
        self
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row> {
        self.rows.lines().map(Row::parse)
    }

    /// The rows of one resource type.
    pub fn rows_of(&self, resource: &str) -> impl Iterator<Item = Row> {
        let bytes = self.rows.as_bytes();
        let is_newline = |&byte: &u8| byte == b'\n';
        // Both bounds stay at the start of a line.
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let middle = low.midpoint(high);
            let before = bytes[low..middle].iter().rposition(is_newline);
            let start = before.map_or(low, |newline| low + newline + 1);
            let line = self.rows[start..].split_inclusive('\n').next();
            let line = line.unwrap_or_default();
            if line.split('\t').next() < Some(resource) {
                low = start + line.len();
            } else {
                high = start;
            }
        }
        let rest = self.rows[low..].lines().map(Row::parse);
        rest.take_while(move |row| row.resource == resource)
    }

    pub(crate) fn list(&self, name: &str) -> Option<&'static str> {
        let (_, values) = self.lists.iter().find(|(list, _)| *list == name)?;
        Some(values)
    }

    pub(crate) fn about(&self, row: &Row) -> String {
        let problem = if self.deep {
            "that name something which the account does not have"
        } else {
            "that the provider or the cloud would refuse"
        };
        format!("Finds values of `{}` in `{}` {problem}.", row.attribute, row.resource)
    }

    pub(crate) fn limits(&self, row: &Row) -> serde_json::Result<ValueLimits> {
        let Constraint { list, .. } = serde_json::from_str(row.constraint)?;
        let list = list.and_then(|name| self.list(&name)).unwrap_or_default();
        Ok(ValueLimits {
            resource: row.resource.into(),
            attribute: row.attribute.into(),
            constraint: RawValue::from_string(row.constraint.into())?,
            list: list.lines().map(String::from).collect(),
        })
    }

    /// Patterns that cover the resources of the running rules.
    pub(crate) fn addresses(&self, settings: &Settings) -> Vec<String> {
        if settings.disabled_by_default {
            let running = self.rows().filter(|row| settings.enables(row.rule, true));
            return running.map(|row| ["resource.", row.resource].concat()).collect();
        }
        // What the first and last types start with, all do.
        let (Some(first), Some(last)) = (self.rows().next(), self.rows().next_back()) else {
            return Vec::new();
        };
        let pairs = first.resource.chars().zip(last.resource.chars());
        let shared: String = pairs.map_while(|(a, b)| (a == b).then_some(a)).collect();
        vec![format!("resource.{shared}*")]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: &str =
        "x_a\tp\tr1\t{}\nx_b\tp\tr2\t{\"enum\":[\"é\"]}\r\nx_b\tq\tr3\t{}\nx_b_c\tp\tr4\t{}";

    #[test]
    fn finds_exactly_the_rows_of_a_type() {
        let table = ValueTable::new(ROWS);
        for resource in ["", "x", "x_a", "x_aa", "x_b", "x_b_c", "z"] {
            let expected: Vec<_> = table.rows().filter(|r| r.resource == resource).collect();
            assert_eq!(table.rows_of(resource).collect::<Vec<_>>(), expected);
        }
        assert_eq!(table.rows_of("x_b").count(), 2);
        assert_eq!(ValueTable::new("").rows_of("x_a").count(), 0);
    }

    #[test]
    fn one_pattern_covers_every_type() {
        let addresses = ValueTable::new(ROWS).addresses(&Settings::default());
        assert_eq!(addresses, ["resource.x_*"]);
    }
}
