//! What the rules about IAM members share.

use rlint_sdk::{Context, Query, Value};

const EVERYONE: [&str; 2] = ["allUsers", "allAuthenticatedUsers"];
const KINDS: [&str; 6] =
    ["user:", "serviceAccount:", "group:", "domain:", "principal://", "principalSet://"];

/// Reports the first invalid member of each argument at `path`, which holds one or a list.
pub(crate) fn check(ctx: &mut Context, resource_type: &str, path: &str) {
    for resource in ctx.blocks(Query::resource(resource_type).attribute(path)) {
        for argument in resource.attributes_at(path) {
            let members = argument.value.as_list().unwrap_or(std::slice::from_ref(&argument.value));
            if let Some(member) =
                members.iter().filter_map(Value::as_str).find(|member| !is_valid(member))
            {
                let kinds = KINDS.join("`, `");
                ctx.report(
                    argument.value_range,
                    format!("{member:?} is not a valid member; start it with one of `{kinds}`"),
                );
            }
        }
    }
}

fn is_valid(member: &str) -> bool {
    EVERYONE.contains(&member) || KINDS.iter().any(|kind| member.starts_with(kind))
}
