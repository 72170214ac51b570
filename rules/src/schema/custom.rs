//! The schema rules for the providers of `--provider-schema`.

use schema::CUSTOM_RULESET;

use super::pages::{Example, Pages};
use crate::mistakes::Problem;
use crate::rule::Preset;

pub(crate) const PAGES: Pages = Pages {
    ruleset: CUSTOM_RULESET,
    preset: Preset::ProviderSchema,
    scope: "It checks the providers of `--provider-schema`, which turns it on without `--strict`.",
    examples: &[
        Example {
            problem: Problem::DeprecatedArgument,
            bad: r#"resource "random_string" "suffix" { number = false }"#,
            good: r#"resource "random_string" "suffix" { numeric = false }"#,
            extra: None,
        },
        Example {
            problem: Problem::MissingArgument,
            bad: r#"resource "random_string" "suffix" {}"#,
            good: r#"resource "random_string" "suffix" { length = 8 }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownArgument,
            bad: r#"resource "random_string" "suffix" { size = 8 }"#,
            good: r#"resource "random_string" "suffix" { length = 8 }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownAttribute,
            bad: "resource \"random_string\" \"suffix\" { length = 8 }\noutput \"suffix\" { value = random_string.suffix.value }",
            good: "resource \"random_string\" \"suffix\" { length = 8 }\noutput \"suffix\" { value = random_string.suffix.result }",
            extra: None,
        },
        Example {
            problem: Problem::UnknownType,
            bad: r#"resource "random_text" "suffix" { length = 8 }"#,
            good: r#"resource "random_string" "suffix" { length = 8 }"#,
            extra: None,
        },
    ],
};
