//! The rules for Terragrunt units.

mod inputs;
mod missing_path;
mod undefined_reference;

pub(crate) static RULES: &[&crate::Rule] =
    &[&inputs::RULE, &missing_path::RULE, &undefined_reference::RULE];

/// The end of a message about `name`: the nearest of the `known` names, or else `advice`.
fn nearest_or<'n>(name: &str, known: impl IntoIterator<Item = &'n str>, advice: &str) -> String {
    match rlint_sdk::values::nearest(name, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => advice.to_owned(),
    }
}
