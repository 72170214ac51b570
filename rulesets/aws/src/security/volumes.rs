//! Volumes that are not encrypted, in an account that does not encrypt them by default.

use common::condition::Condition;
use common::security::exposures;
use rlint_sdk::plan::Plan;

struct MayEncryptByDefault(bool);

pub(super) fn check(plan: &mut Plan) {
    exposures::check_unless(plan, super::EXPOSURES, |plan, _| plan.shared(read_default).0);
}

fn read_default(plan: &mut Plan) -> MayEncryptByDefault {
    let defaults = common::resources(plan, &["aws_ebs_encryption_by_default"], ["enabled"]);
    let is_off = Condition::parse("enabled=false");
    MayEncryptByDefault(
        defaults.iter().any(|it| !is_off.holds(&it.body)) || plan.surroundings().may_have_more(),
    )
}
