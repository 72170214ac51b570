//! The schema rules for the aws provider.

use rules::schema::{Example, Pages, Problem, Ruleset};

use crate::image_region;

pub(crate) const PAGES: Pages = Pages {
    ruleset: &Ruleset {
        name: "aws",
        providers: &["hashicorp/aws"],
        renames: include_str!("../renames/aws.tsv"),
        plans: crate::plans::AWS,
    },
    scope: "It also runs with `--upgrade`. It does not need `plugin \"aws\"`, but `enabled = false` there turns it off.",
    examples: &[
        Example {
            problem: Problem::ConflictingArguments,
            bad: "resource \"aws_security_group\" \"web\" {\n  name        = \"web\"\n  name_prefix = \"web-\"\n}",
            good: "resource \"aws_security_group\" \"web\" { name_prefix = \"web-\" }",
            extra: None,
        },
        Example {
            problem: Problem::DeprecatedArgument,
            bad: r#"resource "aws_s3_bucket" "logs" { acl = "private" }"#,
            good: r#"resource "aws_s3_bucket" "logs" { bucket = "logs" }"#,
            extra: None,
        },
        Example {
            problem: Problem::InvalidValue,
            bad: r#"resource "aws_vpc" "main" { enable_dns_support = "yes" }"#,
            good: r#"resource "aws_vpc" "main" { enable_dns_support = true }"#,
            extra: Some((
                image_region::check,
                "It also reports an `ami` that comes from a `data.aws_ami` of another region.",
            )),
        },
        Example {
            problem: Problem::MissingArgument,
            bad: r#"resource "aws_route_table" "main" {}"#,
            good: r#"resource "aws_route_table" "main" { vpc_id = var.vpc_id }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownArgument,
            bad: r#"resource "aws_vpc" "main" { cidr = "10.0.0.0/16" }"#,
            good: r#"resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }"#,
            extra: None,
        },
        Example {
            problem: Problem::UnknownAttribute,
            bad: "resource \"aws_vpc\" \"main\" {}\noutput \"id\" { value = aws_vpc.main.vpc_id }",
            good: "resource \"aws_vpc\" \"main\" {}\noutput \"id\" { value = aws_vpc.main.id }",
            extra: None,
        },
        Example {
            problem: Problem::UnknownType,
            bad: r#"resource "aws_sns_topics" "alerts" {}"#,
            good: r#"resource "aws_sns_topic" "alerts" {}"#,
            extra: None,
        },
    ],
};
