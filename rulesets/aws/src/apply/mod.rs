//! The rules about what only `terraform apply` refuses.

mod dynamodb;
mod fargate;
mod invalid_policy;
mod schedule;
#[cfg(test)]
mod tests;
mod unknown_policy_action;

use common::apply::{Tables, combinations, conflicts, names, networks, references, rule};
use common::table::Table;
use rlint_sdk::Rule;
use rlint_sdk::Severity::{Error, Warning};
use rlint_sdk::plan::Plan;

static TABLES: Tables = Tables {
    provider: "aws",
    scopes: &["region"],
    names: Table(&[include_str!("../../lists/names.tsv"), include_str!("../../data/names.tsv")]),
    networks: Table(&[include_str!("../../lists/networks.tsv")]),
    identifiers: crate::IDENTIFIERS,
    references: Table(&[include_str!("../../data/references.tsv")]),
    combinations: Table(&[include_str!("../../lists/combinations.tsv")]),
    conflicts: Table(&[include_str!("../../lists/conflicts.tsv")]),
};

const ON: &[&str] = &["resource.aws_*"];
const ON_POLICIES: &[&str] = &["resource.aws_*", "data.aws_iam_policy_document"];

pub(crate) const RULES: &[Rule] = &[
    rule("aws_conflicting_resources", Warning, ON, |plan| conflicts::check(plan, &TABLES))
        .about(conflicts::ABOUT),
    rule("aws_duplicate_name", Error, ON, |plan| names::check(plan, &TABLES)).about(names::ABOUT),
    rule("aws_invalid_combination", Error, ON, check_combinations).about(combinations::ABOUT),
    rule("aws_invalid_network", Error, ON, |plan| networks::check(plan, &TABLES))
        .about(networks::ABOUT),
    rule("aws_mismatched_reference", Error, ON, |plan| references::check(plan, &TABLES))
        .about(references::ABOUT),
    invalid_policy::RULE,
    unknown_policy_action::RULE,
];

fn check_combinations(plan: &mut Plan) {
    combinations::check(plan, &TABLES);
    dynamodb::check(plan);
    fargate::check(plan);
    schedule::check(plan);
}
