use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("azurerm_app_service_missing_auto_heal_setting", Severity::Warning, check)
        .about(
            "Finds web apps without `auto_heal_setting`, which restarts an app that has stopped \
         answering well.",
        )
        .on(&["resource.azurerm_linux_web_app*", "resource.azurerm_windows_web_app*"])
        .finds_omissions();

const WEB_APPS: [&str; 4] = [
    "azurerm_linux_web_app",
    "azurerm_linux_web_app_slot",
    "azurerm_windows_web_app",
    "azurerm_windows_web_app_slot",
];
const SETTING: &str = "site_config.auto_heal_setting";

fn check(ctx: &mut Context) {
    for app in ctx.blocks(Query::resources(WEB_APPS).block(SETTING)) {
        let has_site_config = !app.blocks_at("site_config").is_empty();
        if has_site_config && app.blocks_at(SETTING).is_empty() && !app.may_have_more(SETTING) {
            ctx.report(
                app.header,
                "this app is not restarted when it fails; add `auto_heal_setting` to its \
                 `site_config`",
            );
        }
    }
}

#[test]
fn absent_present_and_unknown() {
    crate::test(&RULE).check(
        r#"
variable "unknown" {}
resource "azurerm_windows_web_app_slot" "absent" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  site_config {}
}
resource "azurerm_windows_web_app" "present" {
  site_config {
    auto_heal_setting {}
  }
}
resource "azurerm_linux_web_app" "unknown" {
  site_config {
    dynamic "auto_heal_setting" {
      for_each = var.unknown
      content {}
    }
  }
}
"#,
    );
}
