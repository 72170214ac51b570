//! The schema rules for the azurerm provider.

use rules::schema::{Example, Pages, Problem, Ruleset};

pub(crate) const PAGES: Pages = Pages {
    ruleset: &Ruleset {
        name: "azurerm",
        providers: &["hashicorp/azurerm"],
        renames: include_str!("../renames/azurerm.tsv"),
        plans: crate::plans::AZURERM,
    },
    scope: "It also runs with `--upgrade`. It does not need `plugin \"azurerm\"`, but `enabled = false` there turns it off.",
    examples: &[
        Example {
            problem: Problem::ConflictingArguments,
            bad: "resource \"azurerm_virtual_network\" \"hub\" {}",
            good: "resource \"azurerm_virtual_network\" \"hub\" { address_space = [\"10.0.0.0/16\"] }",
            extra: None,
        },
        Example {
            problem: Problem::DeprecatedArgument,
            bad: r#"terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.0" }
  }
}
provider "azurerm" { skip_provider_registration = true }"#,
            good: r#"provider "azurerm" { resource_provider_registrations = "none" }"#,
            extra: None,
        },
        Example {
            problem: Problem::InvalidValue,
            bad: r#"provider "azurerm" { use_msi = "yes" }"#,
            good: r#"provider "azurerm" { use_msi = true }"#,
            extra: None,
        },
        Example {
            problem: Problem::MissingArgument,
            bad: r#"data "azurerm_resource_group" "main" {}"#,
            good: r#"data "azurerm_resource_group" "main" { name = "main" }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownArgument,
            bad: r#"data "azurerm_subscription" "main" { subscription = var.id }"#,
            good: r#"data "azurerm_subscription" "main" { subscription_id = var.id }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownAttribute,
            bad: "data \"azurerm_client_config\" \"me\" {}\noutput \"tenant\" { value = data.azurerm_client_config.me.tenant }",
            good: "data \"azurerm_client_config\" \"me\" {}\noutput \"tenant\" { value = data.azurerm_client_config.me.tenant_id }",
            extra: None,
        },
        Example {
            problem: Problem::UnknownType,
            bad: r#"resource "azurerm_client_config" "me" {}"#,
            good: r#"data "azurerm_client_config" "me" {}"#,
            extra: None,
        },
    ],
};
