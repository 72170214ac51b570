//! The rules for the Terraform language itself.

mod comment_syntax;
mod deprecated_index;
mod deprecated_interpolation;
mod deprecated_lookup;
mod documented_outputs;
mod documented_variables;
mod dropped_attribute;
mod duplicate_backend_key;
mod duplicate_declaration;
mod empty_list_equality;
mod failed_condition;
mod format;
mod hardcoded_secret;
mod instances_known_after_apply;
mod invalid_block;
mod invalid_expression;
mod invalid_function_call;
mod invalid_refactoring;
mod json_syntax;
mod map_duplicate_keys;
mod module_arguments;
mod module_pinned_source;
mod module_shallow_clone;
mod module_version;
mod naming_convention;
mod reference_cycle;
mod required_providers;
mod required_version;
mod sensitive_output;
mod standard_module_structure;
mod tfvars_undeclared;
mod typed_variables;
mod undefined_provider;
mod undefined_reference;
mod unused_declarations;
mod unused_ignore;
mod unused_required_providers;
mod variable_validation;
mod version_conflict;
mod workspace_remote;

use std::sync::LazyLock;

use crate::rule::Rule;

pub(crate) static RULES: &[&LazyLock<Rule>] = &[
    &comment_syntax::RULE,
    &deprecated_index::RULE,
    &deprecated_interpolation::RULE,
    &deprecated_lookup::RULE,
    &documented_outputs::RULE,
    &documented_variables::RULE,
    &dropped_attribute::RULE,
    &duplicate_backend_key::RULE,
    &duplicate_declaration::RULE,
    &empty_list_equality::RULE,
    &failed_condition::RULE,
    &format::RULE,
    &hardcoded_secret::RULE,
    &instances_known_after_apply::RULE,
    &invalid_block::RULE,
    &invalid_expression::RULE,
    &invalid_function_call::RULE,
    &invalid_refactoring::RULE,
    &json_syntax::RULE,
    &map_duplicate_keys::RULE,
    &module_arguments::RULE,
    &module_pinned_source::RULE,
    &module_shallow_clone::RULE,
    &module_version::RULE,
    &naming_convention::RULE,
    &reference_cycle::RULE,
    &required_providers::RULE,
    &required_version::RULE,
    &sensitive_output::RULE,
    &standard_module_structure::RULE,
    &tfvars_undeclared::RULE,
    &typed_variables::RULE,
    &undefined_provider::RULE,
    &undefined_reference::RULE,
    &unused_declarations::RULE,
    &unused_ignore::RULE,
    &unused_required_providers::RULE,
    &variable_validation::RULE,
    &version_conflict::RULE,
    &workspace_remote::RULE,
];
