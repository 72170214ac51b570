//! The schema rules for the providers that have none of their own, and for `--provider-schema`.

use schema::OTHER_PROVIDERS;

use super::pages::{Example, Pages};
use crate::mistakes::Problem;

pub(crate) const PAGES: Pages = Pages {
    ruleset: &OTHER_PROVIDERS,
    scope: "It checks the embedded providers other than the three clouds', and those of `--provider-schema`.",
    examples: &[
        Example {
            problem: Problem::ConflictingArguments,
            bad: "resource \"local_file\" \"notes\" { filename = \"notes.txt\" }",
            good: "resource \"local_file\" \"notes\" {\n  filename = \"notes.txt\"\n  content  = \"hello\"\n}",
            extra: None,
        },
        Example {
            problem: Problem::DeprecatedArgument,
            bad: r#"resource "random_string" "suffix" { number = false }"#,
            good: r#"resource "random_string" "suffix" { numeric = false }"#,
            extra: None,
        },
        Example {
            problem: Problem::InvalidValue,
            bad: r#"resource "random_string" "suffix" { length = "eight" }"#,
            good: r#"resource "random_string" "suffix" { length = 8 }"#,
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
