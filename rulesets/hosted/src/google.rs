//! The schema rules for the google provider.

use rules::schema::{Example, Pages, Problem, Ruleset};

pub(crate) const PAGES: Pages = Pages {
    ruleset: &Ruleset {
        name: "google",
        providers: &["hashicorp/google", "hashicorp/google-beta"],
        renames: include_str!("../renames/google.tsv"),
        plans: crate::plans::GOOGLE,
    },
    scope: "It also runs with `--upgrade`. It does not need `plugin \"google\"`, but `enabled = false` there turns it off.",
    examples: &[
        Example {
            problem: Problem::ConflictingArguments,
            bad: "resource \"google_compute_firewall\" \"ssh\" {}",
            good: "resource \"google_compute_firewall\" \"ssh\" {\n  allow { protocol = \"tcp\" }\n}",
            extra: None,
        },
        Example {
            problem: Problem::DeprecatedArgument,
            bad: r#"resource "google_container_registry" "images" { location = "EU" }"#,
            good: r#"resource "google_artifact_registry_repository" "images" { location = "europe" }"#,
            extra: None,
        },
        Example {
            problem: Problem::InvalidValue,
            bad: r#"resource "google_compute_network" "main" { routing_mode = "GLOBL" }"#,
            good: r#"resource "google_compute_network" "main" { routing_mode = "GLOBAL" }"#,
            extra: None,
        },
        Example {
            problem: Problem::MissingArgument,
            bad: r#"resource "google_pubsub_topic" "events" {}"#,
            good: r#"resource "google_pubsub_topic" "events" { name = "events" }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownArgument,
            bad: r#"data "google_project" "main" { project = "shop" }"#,
            good: r#"data "google_project" "main" { project_id = "shop" }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownAttribute,
            bad: "data \"google_project\" \"main\" {}\noutput \"number\" { value = data.google_project.main.project_number }",
            good: "data \"google_project\" \"main\" {}\noutput \"number\" { value = data.google_project.main.number }",
            extra: None,
        },
        Example {
            problem: Problem::UnknownType,
            bad: r#"resource "google_pub_sub_topic" "events" { name = "events" }"#,
            good: r#"resource "google_pubsub_topic" "events" { name = "events" }"#,
            extra: None,
        },
    ],
};
