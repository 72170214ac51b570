use std::net::Ipv4Addr;

use rlint_sdk::{Context, Query, Rule, Severity};
use serde::Deserialize;

pub(super) const RULE: Rule = Rule::new("aws_s3_bucket_name", Severity::Error, check)
    .about(
        "Finds bucket names that S3 refuses. A name has 3 to 63 lower-case letters, digits, dots \
         and hyphens, and starts and ends with a letter or digit. It may not have two dots in a \
         row, be an IP address, or have a prefix or suffix that AWS reserves, such as `xn--`. \
         The options `prefix` and `regex` add a team's own convention.",
    )
    .on(&["resource.aws_s3_bucket"])
    .options::<Options>()
    .pattern_options(&["regex"]);

const RESERVED_PREFIXES: [&str; 3] = ["xn--", "sthree-", "amzn-s3-demo-"];
const RESERVED_SUFFIXES: [&str; 5] = ["-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    prefix: String,
    regex: String,
}

fn check(ctx: &mut Context) {
    let Options { prefix, regex } = ctx.options();
    for resource in ctx.blocks(Query::resource("aws_s3_bucket").attribute("bucket")) {
        let Some(bucket) = resource.attribute("bucket") else {
            continue;
        };
        // For "", the provider makes a name up.
        let Some(name) = bucket.value.as_str().filter(|name| !name.is_empty()) else {
            continue;
        };
        let mut demands = broken_limits(name);
        if !name.starts_with(&prefix) {
            demands.push(format!("start with {prefix:?}"));
        }
        if !regex.is_empty() && !ctx.matches(&regex, name) {
            demands.push(format!("match `{regex}`"));
        }
        for demand in demands {
            ctx.report(bucket.value_range, format!("the bucket name {name:?} must {demand}"));
        }
    }
}

/// What S3 demands of a name, and `name` does not do.
fn broken_limits(name: &str) -> Vec<String> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let limits = [
        ((3..=63).contains(&name.len()), "be 3 to 63 characters long"),
        (
            name.chars().all(|c| is_plain(c) || c == '.' || c == '-'),
            "hold only lower-case letters, digits, dots and hyphens",
        ),
        (
            name.starts_with(is_plain) && name.ends_with(is_plain),
            "start and end with a lower-case letter or a digit",
        ),
        (!name.contains(".."), "not have two dots in a row"),
        (name.parse::<Ipv4Addr>().is_err(), "not be an IP address"),
    ];
    let broken = limits.into_iter().filter(|(holds, _)| !holds).map(|(_, demand)| demand.into());
    let prefix = RESERVED_PREFIXES.iter().find(|&prefix| name.starts_with(prefix));
    let suffix = RESERVED_SUFFIXES.iter().find(|&suffix| name.ends_with(suffix));
    broken
        .chain(prefix.map(|prefix| format!("not start with {prefix:?}")))
        .chain(suffix.map(|suffix| format!("not end with {suffix:?}")))
        .collect()
}

#[test]
fn each_limit_is_one_finding() {
    for name in ["a1", &"a".repeat(64), "aBc", ".abc", "a..c", "192.0.2.1", "sthree-a", "a.mrap"] {
        assert_eq!(broken_limits(name).len(), 1, "{name}");
    }
    for name in ["a.1", &"a".repeat(63), "192.0.2.1.5"] {
        assert_eq!(broken_limits(name).len(), 0, "{name}");
    }
}

#[test]
fn options_add_a_convention() {
    crate::test(&RULE).options(RULE.name(), r#"{"prefix":"shop-","regex":"[0-9]"}"#).check(
        r#"
resource "aws_s3_bucket" "a" {
  bucket = "logs-7"
#          ^^^^^^^^
}
resource "aws_s3_bucket" "b" {
  bucket = "shop-logs"
#          ^^^^^^^^^^^
}
resource "aws_s3_bucket" "c" {
  bucket = "shop-7-logs"
}
resource "aws_s3_bucket" "d" {
  bucket = ""
}
"#,
    );
}

#[test]
fn a_malformed_regex_is_refused_before_any_module() {
    let test = crate::test(&RULE).options(RULE.name(), r#"{"regex":"("}"#);
    assert!(test.problems()[0].contains("`(` is not a regular expression"));
}
