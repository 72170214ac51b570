//! The rules for Terragrunt units.

mod dependency_cycle;
mod inputs;
mod invalid_block;
mod missing_path;
mod undefined_reference;

use std::sync::LazyLock;

use crate::rule::Rule;

pub(crate) static RULES: &[&LazyLock<Rule>] = &[
    &dependency_cycle::RULE,
    &inputs::RULE,
    &invalid_block::RULE,
    &missing_path::RULE,
    &undefined_reference::RULE,
];
