//! The rules of `plugin "google"`.

mod apply;
mod member;
mod rules;
mod security;
mod services;
#[cfg(test)]
mod tests;

use rlint_sdk::{Ruleset, ValueTable};

include!("../data/versions.rs");

const VALUES: ValueTable = ValueTable::new(include_str!("../data/values.tsv"))
    .lists(&[("machine_types", include_str!("../lists/machine_types.txt"))]);

pub static RULESET: Ruleset = Ruleset::new("google", env!("CARGO_PKG_VERSION"))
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
