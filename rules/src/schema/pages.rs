//! Declares the schema rules. Those of one kind share a page, each with examples of its own.

use rlint_sdk::Severity;

use super::{Problem, report};
use crate::{Preset, Rule};

/// A kind's name, and its page.
macro_rules! kind {
    (name UnknownType) => { "unknown_type" };
    (page UnknownType) => {
        "Finds a resource, data source or ephemeral type that the provider does not have.\n\n\
         Nothing else is reported about such a block, or about references to it."
    };
    (name UnknownArgument) => { "unknown_argument" };
    (page UnknownArgument) => {
        "Finds an argument or block that the provider does not know or that is read-only.\n\n\
         It looks at every depth, in `dynamic` and `provider` blocks too, and also reports a block that is written\n\
         as an argument, or the reverse. A list or set of objects may be written either way."
    };
    (name MissingArgument) => { "missing_argument" };
    (page MissingArgument) => {
        "Finds each required argument or block that is absent.\n\n\
         An argument that is `null` is absent, and a `dynamic` block counts as present. One that is only misspelt is\n\
         left to the rule for unknown arguments. A `provider` block that sets nothing is not checked."
    };
    (name DeprecatedArgument) => { "deprecated_argument" };
    (page DeprecatedArgument) => {
        "Finds a type, argument, block or attribute that the provider has deprecated.\n\n\
         The provider's documentation names the replacement. An argument that is `null`, or may well be, is not\n\
         reported. A deprecated block is reported once, whatever it holds."
    };
    (name InvalidValue) => { "invalid_value" };
    (page InvalidValue) => {
        "Finds a value that does not fit its argument's type or the provider's limits, and a block too many.\n\n\
         The limits are the lists, ranges and lengths that the provider itself enforces, at every depth. What another\n\
         rule of the ruleset reports is not repeated."
    };
    (name UnknownAttribute) => { "unknown_attribute" };
    (page UnknownAttribute) => {
        "Finds a reference to an attribute that a resource or data source does not have.\n\n\
         It follows indexes, splats, nested blocks and `self`, and checks `ignore_changes`. A reference in `try` or\n\
         `can` is not reported."
    };
}

macro_rules! declare {
    ($($ruleset:literal, $scope:literal {
        $($problem:ident: $bad:literal => $good:literal $(, $more:literal)?;)+
    })+) => {
        pub static RULES: &[Rule] = &[$($(Rule {
            name: concat!($ruleset, "_", kind!(name $problem)),
            severity: match Problem::$problem {
                Problem::DeprecatedArgument => Severity::Warning,
                _ => Severity::Error,
            },
            preset: Preset::Strict,
            fix: None,
            doc_comment: concat!(
                kind!(page $problem), $("\n\n", $more,)?
                "\n\n```hcl,bad\n", $bad, "\n```\n```hcl,good\n", $good, "\n```\n",
                $scope, " [Provider schemas](../strict.md#provider-schemas) has the details.\n",
            ),
            build: |_| Ok(Box::new(|ctx| report(ctx, $ruleset, Problem::$problem))),
        },)+)+];
    };
}

declare! {
    "aws", "It needs `plugin \"aws\"`, and a provider version that the embedded schema covers." {
        DeprecatedArgument:
            r#"resource "aws_s3_bucket" "logs" { acl = "private" }"#
            => r#"resource "aws_s3_bucket" "logs" { bucket = "logs" }"#;
        InvalidValue:
            r#"resource "aws_vpc" "main" { enable_dns_support = "yes" }"#
            => r#"resource "aws_vpc" "main" { enable_dns_support = true }"#,
            "It also reports an `ami` that comes from a `data.aws_ami` of another region.";
        MissingArgument:
            r#"resource "aws_route_table" "main" {}"#
            => r#"resource "aws_route_table" "main" { vpc_id = var.vpc_id }"#;
        UnknownArgument:
            r#"resource "aws_vpc" "main" { cidr = "10.0.0.0/16" }"#
            => r#"resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }"#;
        UnknownAttribute:
            "resource \"aws_vpc\" \"main\" {}\noutput \"id\" { value = aws_vpc.main.vpc_id }"
            => "resource \"aws_vpc\" \"main\" {}\noutput \"id\" { value = aws_vpc.main.id }";
        UnknownType:
            r#"resource "aws_sns_topics" "alerts" {}"#
            => r#"resource "aws_sns_topic" "alerts" {}"#;
    }
    "azurerm", "It needs `plugin \"azurerm\"`, and a provider version that the embedded schema covers." {
        DeprecatedArgument:
            r#"provider "azurerm" { skip_provider_registration = true }"#
            => r#"provider "azurerm" { resource_provider_registrations = "none" }"#;
        InvalidValue:
            r#"provider "azurerm" { use_msi = "yes" }"#
            => r#"provider "azurerm" { use_msi = true }"#;
        MissingArgument:
            r#"data "azurerm_resource_group" "main" {}"#
            => r#"data "azurerm_resource_group" "main" { name = "main" }"#;
        UnknownArgument:
            r#"data "azurerm_subscription" "main" { subscription = var.id }"#
            => r#"data "azurerm_subscription" "main" { subscription_id = var.id }"#;
        UnknownAttribute:
            "data \"azurerm_client_config\" \"me\" {}\noutput \"tenant\" { value = data.azurerm_client_config.me.tenant }"
            => "data \"azurerm_client_config\" \"me\" {}\noutput \"tenant\" { value = data.azurerm_client_config.me.tenant_id }";
        UnknownType:
            r#"resource "azurerm_client_config" "me" {}"#
            => r#"data "azurerm_client_config" "me" {}"#;
    }
    "google", "It needs `plugin \"google\"`, and a provider version that the embedded schema covers." {
        DeprecatedArgument:
            r#"resource "google_container_registry" "images" { location = "EU" }"#
            => r#"resource "google_artifact_registry_repository" "images" { location = "europe" }"#;
        InvalidValue:
            r#"resource "google_compute_network" "main" { routing_mode = "global" }"#
            => r#"resource "google_compute_network" "main" { routing_mode = "GLOBAL" }"#;
        MissingArgument:
            r#"resource "google_pubsub_topic" "events" {}"#
            => r#"resource "google_pubsub_topic" "events" { name = "events" }"#;
        UnknownArgument:
            r#"data "google_project" "main" { project = "shop" }"#
            => r#"data "google_project" "main" { project_id = "shop" }"#;
        UnknownAttribute:
            "data \"google_project\" \"main\" {}\noutput \"number\" { value = data.google_project.main.project_number }"
            => "data \"google_project\" \"main\" {}\noutput \"number\" { value = data.google_project.main.number }";
        UnknownType:
            r#"resource "google_pub_sub_topic" "events" { name = "events" }"#
            => r#"resource "google_pubsub_topic" "events" { name = "events" }"#;
    }
    "provider", "It checks the providers of `--provider-schema`, which turns it on without `--strict`." {
        DeprecatedArgument:
            r#"resource "random_string" "suffix" { number = false }"#
            => r#"resource "random_string" "suffix" { numeric = false }"#;
        MissingArgument:
            r#"resource "random_string" "suffix" {}"#
            => r#"resource "random_string" "suffix" { length = 8 }"#;
        UnknownArgument:
            r#"resource "random_string" "suffix" { size = 8 }"#
            => r#"resource "random_string" "suffix" { length = 8 }"#;
        UnknownAttribute:
            "resource \"random_string\" \"suffix\" { length = 8 }\noutput \"suffix\" { value = random_string.suffix.value }"
            => "resource \"random_string\" \"suffix\" { length = 8 }\noutput \"suffix\" { value = random_string.suffix.result }";
        UnknownType:
            r#"resource "random_text" "suffix" { length = 8 }"#
            => r#"resource "random_string" "suffix" { length = 8 }"#;
    }
}
