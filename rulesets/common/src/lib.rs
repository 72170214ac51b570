//! What the aws, google and azurerm rulesets share.

pub mod apply;
mod cidr;
pub mod condition;
pub mod examples;
pub mod identity;
pub mod memo;
pub mod security;
pub mod table;
pub mod tags;
pub mod testing;
pub mod wildcard;

use rlint_sdk::plan::{Instance, Plan};
use rlint_sdk::{Context, Query};

use memo::{Memo, remembered};

/// A rule makes and drops many small strings, which the standard allocator of this target is slow at.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Reports each known value at `path` for which `problem` has a message.
pub fn check_values(
    ctx: &mut Context,
    resource_type: &str,
    path: &str,
    problem: impl Fn(&str) -> Option<String>,
) {
    for resource in ctx.blocks(Query::resource(resource_type).attribute(path)) {
        for attribute in resource.attributes_at(path) {
            if let Some(message) = attribute.value.as_str().and_then(&problem) {
                ctx.report(attribute.value_range, message);
            }
        }
    }
}

/// The instances of some resource types. It asks nothing if the plan has none.
pub fn resources<'p>(
    plan: &mut Plan,
    types: &[&str],
    paths: impl IntoIterator<Item = &'p str>,
) -> Vec<Instance> {
    let has_any = plan.types("resource").any(|present| types.contains(&present));
    plan.instances(Vec::from_iter(has_any.then(|| Query::resources(types).attributes(paths))))
}

/// Whether `name` is a line of `list`.
pub fn is_listed(list: &'static str, name: &str) -> bool {
    thread_local!(static LISTED: Memo<bool> = Memo::default());
    // Searching for the text is much quicker than splitting a long list into lines.
    let is_line = |(start, _)| {
        (start == 0 || list[..start].ends_with('\n')) && list[start..].lines().next() == Some(name)
    };
    remembered(&LISTED, list, name, || list.match_indices(name).any(is_line))
}

#[test]
fn only_whole_lines_are_listed() {
    let listed = ["a_b", "b", "c", "a", "_b", "d"].map(|name| is_listed("a_b\nb\r\nc", name));
    assert_eq!(listed, [true, true, true, false, false, false]);
}
