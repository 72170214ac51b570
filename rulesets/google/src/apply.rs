//! The rules about what only `terraform apply` refuses.

use common::apply::{Tables, combinations, conflicts, names, networks, references, rule};
use common::table::Table;
use rlint_sdk::Rule;
use rlint_sdk::Severity::{Error, Warning};

static TABLES: Tables = Tables {
    provider: "google*",
    scopes: &["project", "region", "zone"],
    names: Table(&[include_str!("../lists/names.tsv"), include_str!("../data/names.tsv")]),
    networks: Table(&[include_str!("../lists/networks.tsv")]),
    identifiers: Table(&[include_str!("../lists/identifiers.tsv")]),
    references: Table(&[include_str!("../data/references.tsv")]),
    combinations: Table(&[include_str!("../lists/combinations.tsv")]),
    conflicts: Table(&[
        include_str!("../lists/conflicts.tsv"),
        include_str!("../data/conflicts.tsv"),
    ]),
};

const ON: &[&str] = &["resource.google_*"];

pub(crate) const RULES: &[Rule] = &[
    rule("google_conflicting_resources", Warning, ON, |plan| conflicts::check(plan, &TABLES))
        .about(conflicts::ABOUT),
    rule("google_duplicate_name", Error, ON, |plan| names::check(plan, &TABLES))
        .about(names::ABOUT),
    rule("google_invalid_combination", Error, ON, |plan| combinations::check(plan, &TABLES))
        .about(combinations::ABOUT),
    rule("google_invalid_network", Error, ON, |plan| networks::check(plan, &TABLES))
        .about(networks::ABOUT),
    rule("google_mismatched_reference", Error, ON, |plan| references::check(plan, &TABLES))
        .about(references::ABOUT),
];

#[test]
fn the_tables_are_well_formed() {
    TABLES.assert_well_formed();
}

#[test]
fn each_bad_example_gives_one_finding_and_each_good_one_none() {
    let test = crate::test_all(RULES);
    common::examples::assert_all(include_str!("../tests/apply.txt"), |module| {
        test.run(module).findings.into_iter().map(|found| found.rule).collect()
    });
}
