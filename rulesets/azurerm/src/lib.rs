//! The rules of `plugin "azurerm"`.

mod apply;
mod rules;
mod security;
#[cfg(test)]
mod tests;
mod virtual_machine;

use rlint_sdk::{Ruleset, ValueTable};

include!("../data/versions.rs");

const VALUES: ValueTable = ValueTable::new(include_str!("../data/values.tsv"))
    .lists(&[("vm_sizes", include_str!("../lists/vm_sizes.txt"))]);

pub static RULESET: Ruleset = Ruleset::new("azurerm", env!("CARGO_PKG_VERSION"))
    .rules(rules::ALL)
    .more_rules(&[apply::RULES, security::RULES])
    .counts_no_instances()
    .tables(&[VALUES])
    .retired(include_str!("../lists/retired.txt"))
    .data(SOURCES);

rlint_sdk::export!(RULESET);

/// A test that runs only `rule`.
#[cfg(test)]
fn test(rule: &rlint_sdk::Rule) -> query::testing::Test {
    query::testing::Test::new(&RULESET).only(rule.name())
}

/// A test that runs only `rules`.
#[cfg(test)]
fn test_all(rules: &[rlint_sdk::Rule]) -> query::testing::Test {
    rules.iter().fold(query::testing::Test::new(&RULESET), |test, rule| test.only(rule.name()))
}
