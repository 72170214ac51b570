//! Each rule with its severity, its check, and the IDs that Trivy, tfsec and Checkov have for it.

use common::security_rule;
use rlint_sdk::Rule;

use super::{by_table, owners, security_rules};

const ON: &[&str] = &["resource.azurerm_*"];

pub(crate) const RULES: &[Rule] = &[
    security_rule!(
        "security_azurerm_open_admin_port",
        Error,
        security_rules::admin_ports,
        "AZU-0047 AVD-AZU-0047 azure-network-no-public-ingress no-public-ingress AZU-0048 \
         AVD-AZU-0048 azure-network-disable-rdp-from-internet disable-rdp-from-internet AZU-0050 \
         AVD-AZU-0050 azure-network-ssh-blocked-from-internet ssh-blocked-from-internet AZU-0074 \
         AVD-AZU-0074 azure-network-sensitive-port-is-exposed-to-entire-network \
         sensitive-port-is-exposed-to-entire-network \
         azure-sensitive-port-is-exposed-to-entire-network AZU001 AZU017 AZU024 CKV_AZURE_9 \
         CKV_AZURE_10"
    ),
    security_rule!(
        "security_azurerm_open_database_port",
        Error,
        security_rules::database_ports,
        "AZU-0047 AVD-AZU-0047 azure-network-no-public-ingress no-public-ingress AZU-0074 \
         AVD-AZU-0074 azure-network-sensitive-port-is-exposed-to-entire-network \
         sensitive-port-is-exposed-to-entire-network \
         azure-sensitive-port-is-exposed-to-entire-network AZU001"
    ),
    security_rule!(
        "security_azurerm_open_database_firewall",
        Error,
        owners::firewalls,
        "AZU-0029 AVD-AZU-0029 azure-database-no-public-firewall-access no-public-firewall-access \
         CKV_AZURE_11 CKV2_AZURE_26 CKV2_AZURE_34"
    ),
    security_rule!(
        "security_azurerm_public_container",
        Error,
        owners::containers,
        "AZU-0007 AVD-AZU-0007 azure-storage-no-public-access no-public-access AZU011 \
         CKV_AZURE_34 CKV2_AZURE_8"
    ),
    security_rule!(
        "security_azurerm_aks_open_api",
        Warning,
        by_table,
        "AZU-0041 AVD-AZU-0041 azure-container-limit-authorized-ips limit-authorized-ips AZU008 \
         CKV_AZURE_6"
    ),
    security_rule!(
        "security_azurerm_aks_no_rbac",
        Error,
        by_table,
        "AZU-0042 AVD-AZU-0042 azure-container-use-rbac-permissions use-rbac-permissions AZU007 \
         CKV_AZURE_5"
    ),
    security_rule!(
        "security_azurerm_password_login",
        Warning,
        by_table,
        "AZU-0039 AVD-AZU-0039 azure-compute-disable-password-authentication \
         disable-password-authentication CKV_AZURE_1 CKV_AZURE_49 CKV_AZURE_149 CKV_AZURE_178"
    ),
    security_rule!(
        "security_azurerm_app_plain_http",
        Warning,
        by_table,
        "AZU-0004 AVD-AZU-0004 azure-appservice-enforce-https enforce-https AZU-0072 AVD-AZU-0072 \
         azure-appservice-web-app-https-only web-app-https-only AZU028 CKV_AZURE_14 CKV_AZURE_70 \
         CKV_AZURE_153"
    ),
    security_rule!(
        "security_azurerm_app_plain_ftp",
        Warning,
        by_table,
        "AZU-0071 AVD-AZU-0071 azure-appservice-enforce-ftps enforce-ftps CKV_AZURE_78"
    ),
    security_rule!(
        "security_azurerm_plaintext_allowed",
        Warning,
        by_table,
        "AZU-0008 AVD-AZU-0008 azure-storage-enforce-https enforce-https AZU-0020 AVD-AZU-0020 \
         azure-database-enable-ssl-enforcement enable-ssl-enforcement AZU-0059 AVD-AZU-0059 \
         azure-storage-log-storage-encryption log-storage-encryption AZU014 CKV_AZURE_3 \
         CKV_AZURE_28 CKV_AZURE_29 CKV_AZURE_47 CKV_AZURE_91"
    ),
    security_rule!(
        "security_azurerm_old_tls",
        Warning,
        by_table,
        "AZU-0006 AVD-AZU-0006 azure-appservice-use-secure-tls-policy use-secure-tls-policy \
         AZU-0011 AVD-AZU-0011 azure-storage-use-secure-tls-policy AZU-0026 AVD-AZU-0026 \
         azure-database-secure-tls-policy secure-tls-policy AZU-0059 AVD-AZU-0059 \
         azure-storage-log-storage-encryption log-storage-encryption AZU015 CKV_AZURE_15 \
         CKV_AZURE_44 CKV_AZURE_52 CKV_AZURE_54 CKV_AZURE_145 CKV_AZURE_147 CKV_AZURE_148 \
         CKV_AZURE_154 CKV_AZURE_205 CKV_AZURE_223 CKV2_AZURE_37"
    ),
    security_rule!(
        "security_azurerm_admin_role",
        Warning,
        by_table,
        "AZU-0030 AVD-AZU-0030 azure-authorization-limit-role-actions limit-role-actions \
         CKV_AZURE_39"
    ),
];
