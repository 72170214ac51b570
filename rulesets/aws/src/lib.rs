//! The rules of `plugin "aws"`.

mod apply;
mod default_tags;
mod generation;
mod iam;
mod parameter_group;
mod policy;
mod protocol;
mod route;
mod rules;
mod security;
#[cfg(test)]
mod tests;

use common::table::Table;
use rlint_sdk::{Ruleset, ValueTable};

include!("../data/versions.rs");

const VALUES: ValueTable = ValueTable::new(include_str!("../data/values.tsv")).lists(&[
    ("ec2_instance_types", include_str!("../data/ec2_instance_types.txt")),
    ("elasticache_node_types", include_str!("../data/elasticache_node_types.txt")),
    ("gamelift_instance_types", include_str!("../data/gamelift_instance_types.txt")),
    ("rds_instance_classes", include_str!("../data/rds_instance_classes.txt")),
    ("route53_regions", include_str!("../data/route53_regions.txt")),
    ("sagemaker_notebook_types", include_str!("../data/sagemaker_notebook_types.txt")),
]);
const IDENTIFIERS: Table = Table(&[include_str!("../lists/identifiers.tsv")]);
const DEEP: ValueTable = ValueTable::new(include_str!("../lists/deep.tsv")).deep();

pub static RULESET: Ruleset = Ruleset::new("aws", env!("CARGO_PKG_VERSION"))
    .rules(rules::ALL)
    .more_rules(&[apply::RULES, security::RULES])
    .counts_no_instances()
    .tables(&[VALUES, DEEP])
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
