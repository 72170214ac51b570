//! The rules of `--security`. Their pages are in the ruleset's `security` folder.

mod firewalls;
mod grants;
mod public;
mod rules;

use common::security::exposures;
use common::table::Table;
use rlint_sdk::plan::Plan;

pub(crate) use rules::RULES;

const EXPOSURES: Table = Table(&[include_str!("../../lists/exposures.tsv")]);

fn by_table(plan: &mut Plan) {
    exposures::check(plan, EXPOSURES);
}

#[test]
fn each_exposure_is_found_and_its_near_miss_is_not() {
    let (test, pairs) = (crate::test_all(RULES), include_str!("../../tests/security.txt"));
    common::testing::check_security_rules(&crate::RULESET, RULES, EXPOSURES, pairs, |module| {
        test.run(module).findings.into_iter().map(|found| found.rule).collect()
    });
}
