//! The rules that are more than a row of data, one file each.

mod aws_acm_certificate_lifecycle;
mod aws_db_instance_default_parameter_group;
mod aws_db_instance_previous_type;
mod aws_elasticache_cluster_default_parameter_group;
mod aws_elasticache_cluster_previous_type;
mod aws_elasticache_replication_group_default_parameter_group;
mod aws_elasticache_replication_group_previous_type;
mod aws_ephemeral_resources;
mod aws_iam_group_policy_too_long;
mod aws_iam_policy_attachment_exclusive_attachment;
mod aws_iam_policy_document_gov_friendly_arns;
mod aws_iam_policy_gov_friendly_arns;
mod aws_iam_policy_sid_invalid_characters;
mod aws_iam_policy_too_long_policy;
mod aws_iam_role_deprecated_policy_attributes;
mod aws_iam_role_policy_gov_friendly_arns;
mod aws_instance_previous_type;
mod aws_lambda_function_deprecated_runtime;
mod aws_provider_missing_default_tags;
mod aws_resource_missing_tags;
mod aws_route_not_specified_target;
mod aws_route_specified_multiple_targets;
mod aws_s3_bucket_name;
mod aws_security_group_inline_rules;
mod aws_security_group_invalid_protocol;
mod aws_security_group_rule_deprecated;
mod aws_security_group_rule_invalid_protocol;
mod aws_write_only_arguments;

pub(crate) const GROUP_POLICY_TOO_LONG: rlint_sdk::Rule = aws_iam_group_policy_too_long::RULE;
pub(crate) const POLICY_TOO_LONG: rlint_sdk::Rule = aws_iam_policy_too_long_policy::RULE;
pub(crate) const SID_INVALID_CHARACTERS: rlint_sdk::Rule =
    aws_iam_policy_sid_invalid_characters::RULE;

pub(crate) const ALL: &[rlint_sdk::Rule] = &[
    aws_acm_certificate_lifecycle::RULE,
    aws_db_instance_default_parameter_group::RULE,
    aws_db_instance_previous_type::RULE,
    aws_elasticache_cluster_default_parameter_group::RULE,
    aws_elasticache_cluster_previous_type::RULE,
    aws_elasticache_replication_group_default_parameter_group::RULE,
    aws_elasticache_replication_group_previous_type::RULE,
    aws_ephemeral_resources::RULE,
    aws_iam_group_policy_too_long::RULE,
    aws_iam_policy_attachment_exclusive_attachment::RULE,
    aws_iam_policy_document_gov_friendly_arns::RULE,
    aws_iam_policy_gov_friendly_arns::RULE,
    aws_iam_policy_sid_invalid_characters::RULE,
    aws_iam_policy_too_long_policy::RULE,
    aws_iam_role_deprecated_policy_attributes::RULE,
    aws_iam_role_policy_gov_friendly_arns::RULE,
    aws_instance_previous_type::RULE,
    aws_lambda_function_deprecated_runtime::RULE,
    aws_provider_missing_default_tags::RULE,
    aws_resource_missing_tags::RULE,
    aws_route_not_specified_target::RULE,
    aws_route_specified_multiple_targets::RULE,
    aws_s3_bucket_name::RULE,
    aws_security_group_inline_rules::RULE,
    aws_security_group_invalid_protocol::RULE,
    aws_security_group_rule_deprecated::RULE,
    aws_security_group_rule_invalid_protocol::RULE,
    aws_write_only_arguments::RULE,
];
