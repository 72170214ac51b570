//! The rules for Terragrunt units.

mod inputs;
mod missing_path;
mod undefined_reference;

use std::sync::LazyLock;

use crate::rule::Rule;

pub(crate) static RULES: &[&LazyLock<Rule>] =
    &[&inputs::RULE, &missing_path::RULE, &undefined_reference::RULE];
