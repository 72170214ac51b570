use common::tags;
use rlint_sdk::{Attribute, Context, Query, Rule, Severity};
use serde::Deserialize;

use crate::default_tags;

pub(super) const RULE: Rule =
    Rule::new("aws_provider_missing_default_tags", Severity::Notice, check)
        .about("Finds aws providers whose `default_tags` lack a key of the option `tags`.")
        .on(&["provider.aws"])
        .finds_omissions()
        .off_by_default()
        .options::<Options>();

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    tags: Vec<String>,
}

fn check(ctx: &mut Context) {
    let options: Options = ctx.options();
    for provider in ctx.blocks(Query::provider("aws").attribute(default_tags::PATH)) {
        if let Some(keys) = default_tags::keys(&provider) {
            let argument = provider.attributes_at(default_tags::PATH).pop();
            let range = argument.map_or(provider.header, Attribute::range);
            tags::report_missing(ctx, range, &options.tags, &keys, "`default_tags`");
        }
    }
}

#[test]
fn absent_too_few_and_unknown() {
    crate::test(&RULE)
        .options(RULE.name(), r#"{"tags":["Cost","Owner"]}"#)
        .check(
            r#"
variable "unknown" {}
provider "aws" {}
#^^^^^^^^^^^^^
provider "aws" {
  alias = "few"
  default_tags {
    tags = { Cost = var.unknown }
#   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  }
}
provider "aws" {
  alias = "unknown"
  default_tags {
    tags = var.unknown
  }
}
"#,
        )
        .says(r#"add "Owner" to"#);
}
