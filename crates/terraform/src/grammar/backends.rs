//! The arguments of the state backends, in any release since 1.0. None is required, since
//! `-backend-config` may give it.

use super::Form::EarlyValue;
use super::{Argument, Block, Grammar, OPEN, Rest};

pub(super) const BACKEND: Block = Block {
    bodies_by_label: &[
        ("azurerm", &AZURERM),
        ("consul", &CONSUL),
        ("cos", &COS),
        ("gcs", &GCS),
        ("http", &HTTP),
        ("kubernetes", &KUBERNETES),
        ("local", &LOCAL),
        ("oss", &OSS),
        ("pg", &PG),
        ("remote", &REMOTE),
        ("s3", &S3),
        ("oci", &OPEN),
    ],
    ..Block::new("backend", 1, &OPEN)
};

pub(super) const CLOUD: Block = Block::new("cloud", 0, &REMOTE);

const fn backend(arguments: &'static [Argument]) -> Grammar {
    Grammar { arguments, blocks: &[], rest: Rest::MayBeNewer }
}

#[rustfmt::skip]
static AZURERM: Grammar = backend(&Argument::all(EarlyValue, [
    "access_key", "ado_pipeline_service_connection_id", "ado_service_connection_id",
    "client_certificate", "client_certificate_password", "client_certificate_path", "client_id",
    "client_id_file_path", "client_secret", "client_secret_file_path", "container_name",
    "customer_provided_key", "encryption_scope", "endpoint", "environment", "key",
    "lookup_blob_endpoint", "metadata_host", "msi_endpoint", "oidc_request_token",
    "oidc_request_url", "oidc_token", "oidc_token_file_path", "resource_group_name", "sas_token",
    "snapshot", "storage_account_name", "subscription_id", "tenant_id", "timeout_seconds",
    "use_aks_workload_identity", "use_azuread_auth", "use_cli", "use_microsoft_graph", "use_msi",
    "use_oidc",
]));

#[rustfmt::skip]
static CONSUL: Grammar = backend(&Argument::all(EarlyValue, [
    "access_token", "address", "ca_file", "cert_file", "datacenter", "gzip", "http_auth",
    "key_file", "lock", "path", "scheme",
]));

#[rustfmt::skip]
static COS: Grammar = backend(&Argument::all(EarlyValue, [
    "accelerate", "acl", "assume_role", "bucket", "cam_role_name", "domain", "encrypt", "endpoint",
    "key", "prefix", "profile", "region", "secret_id", "secret_key", "security_token",
    "shared_credentials_dir",
]));

#[rustfmt::skip]
static GCS: Grammar = backend(&Argument::all(EarlyValue, [
    "access_token", "bucket", "credentials", "encryption_key", "impersonate_service_account",
    "impersonate_service_account_delegates", "kms_encryption_key", "prefix",
    "storage_custom_endpoint", "universe_domain",
]));

#[rustfmt::skip]
static HTTP: Grammar = backend(&Argument::all(EarlyValue, [
    "address", "client_ca_certificate_pem", "client_certificate_pem", "client_private_key_pem",
    "headers", "lock_address", "lock_method", "password", "retry_max", "retry_wait_max",
    "retry_wait_min", "skip_cert_verification", "unlock_address", "unlock_method", "update_method",
    "username",
]));

#[rustfmt::skip]
static KUBERNETES: Grammar = backend(&Argument::all(EarlyValue, [
    "client_certificate", "client_key", "cluster_ca_certificate", "config_context",
    "config_context_auth_info", "config_context_cluster", "config_path", "config_paths", "exec",
    "host", "in_cluster_config", "insecure", "labels", "load_config_file", "namespace", "password",
    "secret_suffix", "token", "username",
]));

#[rustfmt::skip]
static LOCAL: Grammar = backend(&Argument::all(EarlyValue, [
    "path", "workspace_dir",
]));

#[rustfmt::skip]
static OSS: Grammar = backend(&Argument::all(EarlyValue, [
    "access_key", "acl", "assume_role", "assume_role_policy", "assume_role_role_arn",
    "assume_role_session_expiration", "assume_role_session_name", "bucket", "ecs_role_name",
    "encrypt", "endpoint", "key", "prefix", "profile", "region", "secret_key", "security_token",
    "shared_credentials_file", "sts_endpoint", "tablestore_endpoint", "tablestore_instance_name",
    "tablestore_table",
]));

#[rustfmt::skip]
static PG: Grammar = backend(&Argument::all(EarlyValue, [
    "conn_str", "index_name", "schema_name", "skip_index_creation", "skip_schema_creation",
    "skip_table_creation", "table_name",
]));

#[rustfmt::skip]
static S3: Grammar = backend(&Argument::all(EarlyValue, [
    "access_key", "acl", "allowed_account_ids", "assume_role", "assume_role_duration_seconds",
    "assume_role_policy", "assume_role_policy_arns", "assume_role_tags",
    "assume_role_transitive_tag_keys", "assume_role_with_web_identity", "bucket",
    "custom_ca_bundle", "dynamodb_endpoint", "dynamodb_table", "ec2_metadata_service_endpoint",
    "ec2_metadata_service_endpoint_mode", "encrypt", "endpoint", "endpoints", "external_id",
    "forbidden_account_ids", "force_path_style", "http_proxy", "https_proxy", "iam_endpoint",
    "insecure", "key", "kms_key_id", "lock_tags", "max_retries", "no_proxy", "profile", "region",
    "retry_mode", "role_arn", "secret_key", "session_name", "shared_config_files",
    "shared_credentials_file", "shared_credentials_files", "skip_credentials_validation",
    "skip_metadata_api_check", "skip_region_validation", "skip_requesting_account_id",
    "skip_s3_checksum", "sse_customer_key", "state_tags", "sts_endpoint", "sts_region", "token",
    "use_dualstack_endpoint", "use_fips_endpoint", "use_legacy_workflow", "use_lockfile",
    "use_path_style", "workspace_key_prefix",
]));

static REMOTE: Grammar = Grammar {
    blocks: &[Block::new("workspaces", 0, &WORKSPACES)],
    ..backend(&Argument::all(EarlyValue, ["hostname", "organization", "token"]))
};

static WORKSPACES: Grammar =
    backend(&Argument::all(EarlyValue, ["name", "prefix", "project", "tags"]));
