//! The attributes that each cloud's provider fills in or rewrites while it plans. A row only takes
//! findings away, so it may name more types than it must.

use terraform::eval::Planned::{self, Unseen};

type Rows = &'static [(&'static str, &'static str, Planned)];

pub(crate) const AWS: Rows = &[
    // Filled in.
    ("aws_*", "tags_all", Unseen),
    ("aws_*", "region", Unseen),
    ("aws_acm_certificate", "domain_validation_options", Unseen),
    ("aws_acm_certificate", "subject_alternative_names", Unseen),
    ("aws_lightsail_certificate", "subject_alternative_names", Unseen),
    ("aws_lightsail_lb_certificate", "subject_alternative_names", Unseen),
    ("aws_vpc_security_group_*", "ip_protocol", Unseen),
    // Rewritten.
    ("aws_*", "protocol", Unseen),
    ("aws_*", "policy", Unseen),
    ("aws_*", "assume_role_policy", Unseen),
    ("aws_*", "access_policy", Unseen),
    ("aws_*", "access_policies", Unseen),
    ("aws_*", "event_pattern", Unseen),
    ("aws_*", "container_definitions", Unseen),
    ("aws_*", "container_properties", Unseen),
    ("aws_*", "template_body", Unseen),
    ("aws_*", "user_data", Unseen),
    ("aws_*", "engine", Unseen),
    ("aws_*", "cluster_id", Unseen),
    ("aws_*", "replication_group_id", Unseen),
    ("aws_*", "identifier", Unseen),
    ("aws_*", "cluster_identifier", Unseen),
    ("aws_*", "maintenance_window", Unseen),
    ("aws_*", "preferred_maintenance_window", Unseen),
    ("aws_*", "certificate_body", Unseen),
    ("aws_*", "certificate_chain", Unseen),
    ("aws_*", "private_key", Unseen),
    ("aws_*", "public_key", Unseen),
    ("aws_route53_*", "name", Unseen),
    ("aws_elasticache_*", "name", Unseen),
    ("aws_db_*", "name", Unseen),
    ("aws_rds_*", "name", Unseen),
    ("aws_redshift_*", "name", Unseen),
    ("aws_docdb_*", "name", Unseen),
    ("aws_neptune_*", "name", Unseen),
    ("aws_dax_*", "name", Unseen),
];

pub(crate) const GOOGLE: Rows = &[
    // Filled in.
    ("google_*", "terraform_labels", Unseen),
    ("google_*", "effective_labels", Unseen),
    ("google_*", "effective_annotations", Unseen),
    ("google_service_account", "email", Unseen),
    ("google_service_account", "member", Unseen),
    ("google_endpoints_service", "config_id", Unseen),
    ("google_container_cluster", "enable_intranode_visibility", Unseen),
    ("google_container_cluster", "networking_mode", Unseen),
    ("google_sql_database_instance", "node_count", Unseen),
    ("google_storage_*", "role_entity", Unseen),
    // Rewritten.
    ("google_storage_bucket", "location", Unseen),
    ("google_container_registry", "location", Unseen),
    ("google_project", "folder_id", Unseen),
    ("google_logging_*", "folder", Unseen),
    ("google_logging_*", "org_id", Unseen),
    ("google_bigquery_table", "schema", Unseen),
    ("google_bigtable_gc_policy", "gc_rules", Unseen),
    ("google_compute_target_pool", "instances", Unseen),
    ("google_monitoring_dashboard", "dashboard_json", Unseen),
];

pub(crate) const AZURERM: Rows = &[
    // Rewritten.
    ("azurerm_*", "location", Unseen),
    ("azurerm_*", "custom_data", Unseen),
    ("azurerm_*", "template_content", Unseen),
    ("azurerm_*", "parameters_content", Unseen),
];
