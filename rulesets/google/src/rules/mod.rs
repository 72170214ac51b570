//! The rules that are more than a row of data, one file each.

mod google_disabled_api;
mod google_project_iam_audit_config_invalid_member;
mod google_project_iam_binding_invalid_member;
mod google_project_iam_member_invalid_member;
mod google_project_iam_policy_invalid_member;

pub(crate) const ALL: &[rlint_sdk::Rule] = &[
    google_disabled_api::RULE,
    google_project_iam_audit_config_invalid_member::RULE,
    google_project_iam_binding_invalid_member::RULE,
    google_project_iam_member_invalid_member::RULE,
    google_project_iam_policy_invalid_member::RULE,
];
