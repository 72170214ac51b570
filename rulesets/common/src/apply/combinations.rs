//! Finds values that each pass the provider's validators, and that cannot work together.

use rlint_sdk::plan::Plan;

use super::Tables;
use super::root::{Root, Wanted};
use crate::condition::Condition;

pub const ABOUT: &str = "Finds values that each pass the provider's validators, and that cannot work together.

The finding is at the later of the arguments, or at the block's header if one is missing. A value that \
is not known, or may be null, is never part of a finding.";

pub(super) fn want(tables: &Tables, type_name: &str, wanted: &mut Wanted) {
    for [nested, condition] in tables.combinations.rows_of(type_name) {
        wanted.add(type_name, Condition::parse(condition).paths(nested));
    }
}

pub fn check(plan: &mut Plan, tables: &'static Tables) {
    let root = Root::of(plan, tables);
    for (type_name, instances) in &root.by_type {
        for [nested, condition, message] in tables.combinations.rows_of(type_name) {
            let condition = Condition::parse(condition);
            for top in instances.iter().map(|instance| &instance.body) {
                for block in top.blocks_at(nested) {
                    let Some(evidence) = condition.evidence(top, block) else { continue };
                    let set = evidence.read.iter().chain(evidence.by_term.iter().flatten());
                    let later = set.max().filter(|_| !evidence.is_omission);
                    let place = later.copied().unwrap_or(block.header);
                    plan.report(place, message).key(message).causes(evidence.read);
                }
            }
        }
    }
}
