//! The tests that each ruleset runs on its tables.

use rlint_sdk::values::Row;
use rlint_sdk::{Rule, Ruleset, ValueTable};

use crate::examples;
use crate::table::Table;

/// Requires each row of `exposures` to belong to one of `rules`, and the examples on their pages
/// and in `pairs` to hold. `broken_rules` checks a module and names the rule of each finding.
#[track_caller]
pub fn check_security_rules(
    ruleset: &Ruleset,
    rules: &[Rule],
    exposures: Table,
    pairs: &str,
    broken_rules: impl Fn(&str) -> Vec<String>,
) {
    let is_rule = |name: &str| rules.iter().any(|rule| rule.name() == name);
    exposures.assert_well_formed(5);
    for [_, name] in exposures.rows() {
        assert!(is_rule(name), "{name}");
    }
    examples::assert_pages(&ruleset.describe(&is_rule), &broken_rules);
    examples::assert_all(pairs, &broken_rules);
}

/// Runs every row on junk, which uses each pattern and list, and requires each list to refuse it.
/// `broken_rules` checks a module and names the rule of each finding.
pub fn check_every_row(table: &ValueTable, broken_rules: impl Fn(&str) -> Vec<String>) {
    let module: String = table.rows().enumerate().map(junk_resource).collect();
    let broken = broken_rules(&module);
    let has_list =
        |row: &Row| [r#""enum""#, r#""list""#].iter().any(|key| row.constraint.contains(key));
    for row in table.rows().filter(has_list) {
        assert!(broken.iter().any(|rule| rule == row.rule), "{row:?}");
    }
}

fn junk_resource((index, row): (usize, Row)) -> String {
    format!(
        "resource \"{}\" \"r{index}\" {{\n{} = \"?junk?\"\n{}}}\n",
        row.resource,
        row.attribute.replace('.', " {\n"),
        "}\n".repeat(row.attribute.matches('.').count())
    )
}
