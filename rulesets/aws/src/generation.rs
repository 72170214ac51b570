//! What the rules about previous generations of machines share.

use rlint_sdk::Context;

const PREVIOUS_CACHE_FAMILIES: [&str; 6] = ["c1", "m1", "m2", "m3", "r3", "t1"];

pub(crate) fn message(machine_type: &str) -> String {
    format!("{machine_type:?} is of a previous generation; move to a current family")
}

pub(crate) fn check_cache_nodes(ctx: &mut Context, resource_type: &str) {
    common::check_values(ctx, resource_type, "node_type", |node_type| {
        let [_, family, _] = Vec::from_iter(node_type.split('.'))[..] else {
            return None;
        };
        PREVIOUS_CACHE_FAMILIES.contains(&family).then(|| message(node_type))
    });
}
