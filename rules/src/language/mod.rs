//! The rules for the Terraform language itself.

mod comment_syntax;
mod deprecated_index;
mod deprecated_interpolation;
mod deprecated_lookup;
mod documented_outputs;
mod documented_variables;
mod empty_list_equality;
mod format;
mod json_syntax;
mod map_duplicate_keys;
mod module_pinned_source;
mod module_shallow_clone;
mod module_version;
mod naming_convention;
mod required_providers;
mod required_version;
mod standard_module_structure;
mod typed_variables;
mod unused_declarations;
mod unused_required_providers;
mod workspace_remote;

pub(crate) static RULES: &[&crate::Rule] = &[
    &comment_syntax::RULE,
    &deprecated_index::RULE,
    &deprecated_interpolation::RULE,
    &deprecated_lookup::RULE,
    &documented_outputs::RULE,
    &documented_variables::RULE,
    &empty_list_equality::RULE,
    &format::RULE,
    &json_syntax::RULE,
    &map_duplicate_keys::RULE,
    &module_pinned_source::RULE,
    &module_shallow_clone::RULE,
    &module_version::RULE,
    &naming_convention::RULE,
    &required_providers::RULE,
    &required_version::RULE,
    &standard_module_structure::RULE,
    &typed_variables::RULE,
    &unused_declarations::RULE,
    &unused_required_providers::RULE,
    &workspace_remote::RULE,
];
