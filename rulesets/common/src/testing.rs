//! Input for the rulesets' tests.

use rlint_sdk::ValueTable;

/// A module with a resource for each row of `table`, whose argument is set to `expression`.
pub fn module_of_every_row(table: &ValueTable, expression: &str) -> String {
    let resource = |(index, row): (usize, rlint_sdk::values::Row)| {
        let blocks = row.attribute.matches('.').count();
        format!(
            "resource \"{}\" \"r{index}\" {{\n{} = {expression}\n{}}}\n",
            row.resource,
            row.attribute.replace('.', " {\n"),
            "}\n".repeat(blocks)
        )
    };
    table.rows().enumerate().map(resource).collect()
}
