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

#[cfg(test)]
mod tests {
    use super::*;

    fn findings(module: &str) -> Vec<String> {
        crate::test_all(RULES).run(module).findings.into_iter().map(|found| found.rule).collect()
    }

    #[test]
    fn every_row_belongs_to_a_rule() {
        EXPOSURES.assert_well_formed(5);
        for [_, name] in EXPOSURES.rows() {
            assert!(RULES.iter().any(|rule| rule.name() == name), "{name}");
        }
    }

    #[test]
    fn the_examples_on_each_page_hold() {
        let pages = crate::RULESET.describe(&|name| RULES.iter().any(|rule| rule.name() == name));
        common::examples::assert_pages(&pages, findings);
    }

    #[test]
    fn each_exposure_is_found_and_its_near_miss_is_not() {
        common::examples::assert_all(include_str!("../../tests/security.txt"), findings);
    }
}
