use std::collections::BTreeMap;

use common::tags::{self, TagOptions};
use rlint_sdk::{Block, Context, Provider, Query, Rule, Select, Severity};

use crate::default_tags;

pub(super) const RULE: Rule = Rule::new("aws_resource_missing_tags", Severity::Notice, check)
    .about(
        "Finds resources that lack a key of the option `tags`, counting their provider's \
         `default_tags`. The option `exclude` names resource types to skip.",
    )
    .on(&["resource.aws_*"])
    .finds_omissions()
    .off_by_default()
    .options::<TagOptions>();

const TAGGABLE: &str = include_str!("../../data/taggable.txt");
const AUTOSCALING_GROUP: &str = "aws_autoscaling_group";

/// The configurations that were asked for, by address.
type Providers = BTreeMap<String, Provider>;

fn check(ctx: &mut Context) {
    let options: TagOptions = ctx.options();
    let types = ctx
        .types("resource")
        .filter(|name| common::is_listed(TAGGABLE, name) && !options.excludes(name));
    let mut providers = Providers::new();
    for resource in &ctx.blocks(Query::resources(types).attribute("tags")) {
        check_resource(ctx, resource, &options.tags, &mut providers);
    }
    let has_groups = ctx.types("resource").any(|name| name == AUTOSCALING_GROUP);
    if has_groups && !options.excludes(AUTOSCALING_GROUP) {
        for group in ctx.blocks(Query::resource(AUTOSCALING_GROUP).attributes(["tag.key", "tags"]))
        {
            check_group(ctx, &group, &options.tags);
        }
    }
}

fn check_resource(
    ctx: &mut Context,
    resource: &Block,
    required: &[String],
    providers: &mut Providers,
) -> Option<()> {
    let argument = resource.attribute("tags");
    let mut keys = tags::keys(argument)?;
    let ask = |address: &String| ctx.provider(address, Select::attributes([default_tags::PATH]));
    match providers.entry(resource.provider.clone()).or_insert_with_key(ask) {
        Provider::Configured(provider) => keys.extend(default_tags::keys(provider)?),
        Provider::Empty => {}
        Provider::Unknown => return None,
    }
    let range = argument.map_or(resource.header, |tags| tags.value_range);
    tags::report_missing(ctx, range, required, &keys, "`tags`");
    Some(())
}

/// Default tags do not reach an autoscaling group, and its `tags` is a list of objects.
fn check_group(ctx: &mut Context, group: &Block, required: &[String]) -> Option<()> {
    let list = group.attribute("tags").filter(|list| !list.value.is_null());
    let listed = list.map_or(Some(&[][..]), |list| list.value.as_list())?;
    let blocks = group.attributes_at("tag.key");
    if !listed.is_empty() && !blocks.is_empty() {
        ctx.report(group.header, "`tag` blocks and `tags` conflict; keep only the blocks");
    } else if !group.may_have_more("tag") {
        let keys = listed.iter().map(|tag| tag.get("key")?.as_str());
        let keys = keys.chain(blocks.iter().map(|key| key.value.as_str()));
        let keys: Vec<_> = keys.collect::<Option<_>>()?;
        let range = match list {
            Some(list) if !listed.is_empty() => list.value_range,
            _ => group.header,
        };
        tags::report_missing(ctx, range, required, &keys, "its `tag` blocks");
    }
    Some(())
}

#[test]
fn default_tags_of_the_own_provider_count() {
    crate::test(&RULE)
        .options(RULE.name(), r#"{"tags":["Cost","Owner"],"exclude":["aws_eip"]}"#)
        .check(
            r#"
variable "unknown" {}
provider "aws" {
  default_tags {
    tags = { Cost = "1" }
  }
}
provider "aws" { alias = "bare" }
resource "aws_subnet" "none" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_subnet" "enough" { tags = { Owner = var.unknown } }
resource "aws_subnet" "unknown" { tags = var.unknown }
resource "aws_subnet" "bare" {
  provider = aws.bare
  tags     = { Owner = "a" }
#            ^^^^^^^^^^^^^^^
}
resource "aws_eip" "excluded" {}
resource "aws_route" "untaggable" {}
"#,
        );
}

#[test]
fn autoscaling_groups_have_their_own_tags() {
    crate::test(&RULE)
        .options(RULE.name(), r#"{"tags":["Cost","Owner"],"exclude":["aws_eip"]}"#)
        .check(
            r#"
variable "unknown" {}
resource "aws_autoscaling_group" "few" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  tag { key = "Cost" }
}
resource "aws_autoscaling_group" "list" {
  tags = [{ key = "Cost" }]
#        ^^^^^^^^^^^^^^^^^^
}
resource "aws_autoscaling_group" "both" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  tags = [{ key = "Cost" }]
  tag { key = "Owner" }
}
resource "aws_autoscaling_group" "unknown" {
  dynamic "tag" {
    for_each = var.unknown
    content { key = tag.key }
  }
}
"#,
        )
        .says("conflict");
}
