//! The parts of the rules about required tags.

use rlint_sdk::{Attribute, Context, Range, Value};
use serde::Deserialize;

/// The options of `aws_resource_missing_tags` and `azurerm_resource_missing_tags`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TagOptions {
    pub tags: Vec<String>,
    #[serde(default)]
    pub exclude: Vec<String>,
}

impl TagOptions {
    pub fn excludes(&self, resource_type: &str) -> bool {
        self.exclude.iter().any(|excluded| excluded == resource_type)
    }
}

/// The keys of a `tags` argument, which may be absent, or `None` if they are not known.
pub fn keys(tags: Option<&Attribute>) -> Option<Vec<&str>> {
    match tags.map(|tags| &tags.value) {
        None | Some(Value::Null) => Some(Vec::new()),
        Some(value) => Some(value.as_map()?.iter().map(|(key, _)| key.as_str()).collect()),
    }
}

/// Reports at `range` the `required` keys that are not `present`, as missing from `place`.
pub fn report_missing(
    ctx: &mut Context,
    range: Range,
    required: &[String],
    present: &[&str],
    place: &str,
) {
    let missing = required.iter().filter(|key| !present.contains(&key.as_str()));
    let missing: Vec<_> = missing.map(|key| format!("{key:?}")).collect();
    if !missing.is_empty() {
        let missing = missing.join(", ");
        ctx.report(range, format!("required tags are missing; add {missing} to {place}"));
    }
}
