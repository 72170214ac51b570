use rlint_sdk::{Context, Query, Rule, Severity};
use serde::Deserialize;

pub(super) const RULE: Rule =
    Rule::new("azurerm_resources_missing_prevent_destroy", Severity::Warning, check)
        .about(
            "Finds resources that hold data and do not set `prevent_destroy`, to either value. \
         The option `resources` replaces the list of such types, and `exclude` takes types \
         out of it.",
        )
        .on(&["resource.azurerm_*"])
        .finds_omissions()
        .options::<Options>();

const STATEFUL: &str = include_str!("../../lists/stateful.txt");
const SETTING: &str = "lifecycle.prevent_destroy";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    resources: Vec<String>,
    exclude: Vec<String>,
}

fn check(ctx: &mut Context) {
    let Options { resources, exclude } = ctx.options();
    let mut types: Vec<&str> = if resources.is_empty() {
        ctx.types("resource").filter(|name| common::is_listed(STATEFUL, name)).collect()
    } else {
        resources.iter().map(String::as_str).collect()
    };
    types.retain(|name| !exclude.iter().any(|excluded| excluded == name));
    for resource in ctx.blocks(Query::resources(types).written(SETTING)) {
        if resource.attributes_at(SETTING).is_empty() {
            ctx.report(
                resource.header,
                "destroying this resource loses its data; set `prevent_destroy` in its \
                 `lifecycle` block",
            );
        }
    }
}

#[test]
fn either_value_is_a_decision() {
    crate::test(&RULE).check(
        r#"
resource "azurerm_key_vault" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "azurerm_key_vault" "b" {
  lifecycle { prevent_destroy = false }
}
resource "azurerm_lb" "c" {}
"#,
    );
}

#[test]
fn options_choose_the_types() {
    crate::test(&RULE)
        .options(
            RULE.name(),
            r#"{"resources":["azurerm_lb","azurerm_image"],"exclude":["azurerm_image"]}"#,
        )
        .check(
            r#"
resource "azurerm_key_vault" "a" {}
resource "azurerm_lb" "b" {}
#^^^^^^^^^^^^^^^^^^^^^^^^
resource "azurerm_image" "c" {}
"#,
        );
}
