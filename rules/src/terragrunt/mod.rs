//! The rules for Terragrunt units.

mod inputs;
mod missing_path;
mod undefined_reference;

pub(crate) static RULES: &[&crate::Rule] =
    &[&inputs::RULE, &missing_path::RULE, &undefined_reference::RULE];
