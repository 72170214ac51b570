//! What the rules about Linux and Windows machines share.

use rlint_sdk::{Context, Query};

const RETIRED_SIZES: &str = include_str!("../lists/retired_vm_sizes.txt");

pub(crate) fn check_retired_size(ctx: &mut Context, resource_type: &str) {
    common::check_values(ctx, resource_type, "size", |size| {
        common::is_listed(RETIRED_SIZES, size)
            .then(|| format!("{size:?} is retired, or soon will be; move to a current series"))
    });
}

/// Reports names that serve as the host name and do not match `pattern`, which `limits` describes.
pub(crate) fn check_host_name(ctx: &mut Context, resource_type: &str, pattern: &str, limits: &str) {
    for machine in ctx.blocks(Query::resource(resource_type).attributes(["name", "computer_name"]))
    {
        if machine.attribute("computer_name").is_none_or(|name| name.value.is_null())
            && let Some(argument) = machine.attribute("name")
            && let Some(name) = argument.value.as_str()
            && !ctx.matches(pattern, name)
        {
            ctx.report(
                argument.value_range,
                format!("{name:?} is not a valid host name; use {limits}, or set `computer_name`"),
            );
        }
    }
}
