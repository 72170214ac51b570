use common::tags::{self, TagOptions};
use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("azurerm_resource_missing_tags", Severity::Notice, check)
    .about(
        "Finds resources that lack a key of the option `tags`. The option `exclude` names \
         resource types to skip.",
    )
    .on(&["resource.azurerm_*"])
    .finds_omissions()
    .off_by_default()
    .options::<TagOptions>();

const TAGGABLE: &str = include_str!("../../data/taggable.txt");

fn check(ctx: &mut Context) {
    let options: TagOptions = ctx.options();
    let types = ctx
        .types("resource")
        .filter(|name| common::is_listed(TAGGABLE, name) && !options.excludes(name));
    for resource in ctx.blocks(Query::resources(types).attribute("tags")) {
        let argument = resource.attribute("tags");
        if argument.is_none_or(|tags| tags.value.is_wholly_known())
            && let Some(keys) = tags::keys(argument)
        {
            let range = argument.map_or(resource.header, |tags| tags.value_range);
            tags::report_missing(ctx, range, &options.tags, &keys, "`tags`");
        }
    }
}

#[test]
fn absent_too_few_and_partly_unknown() {
    crate::test(&RULE)
        .options(RULE.name(), r#"{"tags":["Cost"],"exclude":["azurerm_image"]}"#)
        .check(
            r#"
variable "unknown" {}
resource "azurerm_lb" "none" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "azurerm_lb" "few" { tags = { cost = "1" } }
#                                    ^^^^^^^^^^^^^^
resource "azurerm_lb" "enough" { tags = { Cost = "1" } }
resource "azurerm_lb" "unknown" { tags = { Owner = var.unknown } }
resource "azurerm_image" "excluded" {}
resource "azurerm_lb_rule" "untaggable" {}
"#,
        );
}
