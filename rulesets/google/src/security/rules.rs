//! Each rule with its severity, its check, and the IDs that Trivy, tfsec and Checkov have for it.

use common::security_rule;
use rlint_sdk::Rule;

use super::{by_table, firewalls, public};

const ON: &[&str] = &["resource.google_*"];

pub(crate) const RULES: &[Rule] = &[
    security_rule!(
        "security_google_open_admin_port",
        Error,
        firewalls::admin_ports,
        "GCP-0027 AVD-GCP-0027 google-compute-no-public-ingress no-public-ingress GCP-0070 \
         AVD-GCP-0070 google-compute-no-open-rdp-access no-open-rdp-access \
         rdp-access-not-restricted GCP-0071 AVD-GCP-0071 google-compute-restrict-ssh-access \
         restrict-ssh-access ssh-access-is-not-restricted GCP-0072 AVD-GCP-0072 \
         google-compute-disable-allow-all-ports disable-allow-all-ports \
         network-using-firewall-rule-that-allows-all-ports GCP003 CKV_GCP_2 CKV_GCP_3 CKV2_GCP_12"
    ),
    security_rule!(
        "security_google_open_database_port",
        Error,
        firewalls::database_ports,
        "GCP-0027 AVD-GCP-0027 google-compute-no-public-ingress no-public-ingress GCP003 \
         CKV_GCP_88"
    ),
    security_rule!(
        "security_google_public_bucket",
        Error,
        public::buckets,
        "GCP-0001 AVD-GCP-0001 google-storage-no-public-access no-public-access CKV_GCP_28 \
         CKV_GCP_113 CKV2_GCP_9"
    ),
    security_rule!(
        "security_google_public_dataset",
        Error,
        public::datasets,
        "GCP-0046 AVD-GCP-0046 google-bigquery-no-public-access no-public-access CKV_GCP_15 \
         CKV_GCP_100 CKV_GCP_113"
    ),
    security_rule!(
        "security_google_public_resource",
        Error,
        public::other_resources,
        "CKV_GCP_98 CKV_GCP_99 CKV_GCP_101 CKV_GCP_112 CKV_GCP_113 CKV2_GCP_6 CKV2_GCP_8"
    ),
    security_rule!(
        "security_google_sql_open_network",
        Error,
        by_table,
        "GCP-0017 AVD-GCP-0017 google-sql-no-public-access no-public-access CKV_GCP_11"
    ),
    security_rule!(
        "security_google_sql_plaintext_allowed",
        Warning,
        by_table,
        "GCP-0015 AVD-GCP-0015 google-sql-encrypt-in-transit-data encrypt-in-transit-data \
         CKV_GCP_6"
    ),
    security_rule!(
        "security_google_gke_open_api",
        Warning,
        by_table,
        "GCP-0053 AVD-GCP-0053 google-gke-no-public-control-plane no-public-control-plane \
         GCP-0061 AVD-GCP-0061 google-gke-enable-master-networks enable-master-networks \
         CKV_GCP_18 CKV_GCP_20"
    ),
    security_rule!(
        "security_google_gke_legacy_auth",
        Error,
        by_table,
        "GCP-0062 AVD-GCP-0062 google-gke-use-rbac-permissions use-rbac-permissions GCP-0064 \
         AVD-GCP-0064 google-gke-no-legacy-authentication no-legacy-authentication GCP005 \
         CKV_GCP_7 CKV_GCP_13"
    ),
    security_rule!(
        "security_google_default_account_full_scope",
        Warning,
        by_table,
        "GCP-0044 AVD-GCP-0044 google-compute-no-default-service-account \
         no-default-service-account CKV_GCP_30 CKV_GCP_31"
    ),
    security_rule!(
        "security_google_old_tls",
        Warning,
        by_table,
        "GCP-0039 AVD-GCP-0039 google-compute-use-secure-tls-policy use-secure-tls-policy \
         CKV_GCP_4"
    ),
    security_rule!(
        "security_google_oidc_any_subject",
        Error,
        by_table,
        "GCP-0068 AVD-GCP-0068 google-iam-no-conditions-workload-identity-pool-provider \
         no-conditions-workload-identity-pool-provider CKV_GCP_118 CKV_GCP_125"
    ),
];
