//! A test that each ruleset runs on its value rows.

use rlint_sdk::ValueTable;
use rlint_sdk::values::Row;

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
