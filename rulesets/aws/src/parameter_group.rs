//! What the rules about built-in parameter groups share.

use rlint_sdk::Context;

pub(crate) fn check_default(ctx: &mut Context, resource_type: &str) {
    common::check_values(ctx, resource_type, "parameter_group_name", |name| {
        name.starts_with("default.")
            .then(|| format!("{name:?} is built in and cannot be tuned; use a group of your own"))
    });
}
