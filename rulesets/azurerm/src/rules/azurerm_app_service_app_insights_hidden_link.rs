use rlint_sdk::{Block, Context, Query, Rule, Severity, Value};

pub(super) const RULE: Rule =
    Rule::new("azurerm_app_service_app_insights_hidden_link", Severity::Warning, check)
        .about(
            "Finds apps that use Application Insights and do not ignore the `hidden-link` tags \
         that Azure then adds, so that every plan tries to remove them.",
        )
        .on(&[
            "resource.azurerm_function_app_flex_consumption",
            "resource.azurerm_linux_*",
            "resource.azurerm_windows_*",
        ])
        .finds_omissions();

const APPS: [&str; 9] = [
    "azurerm_function_app_flex_consumption",
    "azurerm_linux_function_app",
    "azurerm_linux_function_app_slot",
    "azurerm_linux_web_app",
    "azurerm_linux_web_app_slot",
    "azurerm_windows_function_app",
    "azurerm_windows_function_app_slot",
    "azurerm_windows_web_app",
    "azurerm_windows_web_app_slot",
];
const APP_SETTINGS: [&str; 2] =
    ["APPLICATIONINSIGHTS_CONNECTION_STRING", "APPINSIGHTS_INSTRUMENTATIONKEY"];
const SITE_SETTINGS: [&str; 2] =
    ["site_config.application_insights_connection_string", "site_config.application_insights_key"];
const IGNORE_CHANGES: &str = "lifecycle.ignore_changes";
const LINKS: [&str; 3] = ["conn-string", "instrumentation-key", "resource-id"];

fn check(ctx: &mut Context) {
    let query = Query::resources(APPS)
        .attribute("app_settings")
        .attributes(SITE_SETTINGS)
        .written(IGNORE_CHANGES)
        .unexpanded();
    for app in ctx.blocks(query).iter().filter(|app| uses_insights(app)) {
        let missing = links_not_ignored(app).join(", ");
        if !missing.is_empty() {
            ctx.report(
                app.header,
                format!(
                    "Application Insights adds tags that each plan would remove; add {missing} \
                     to `ignore_changes`"
                ),
            );
        }
    }
}

fn uses_insights(app: &Block) -> bool {
    let settings =
        app.attribute("app_settings").filter(|settings| settings.value.is_wholly_known());
    let settings = settings.and_then(|settings| settings.value.as_map()).unwrap_or_default();
    let mut site_settings = SITE_SETTINGS.iter().flat_map(|path| app.attributes_at(path));
    settings.iter().any(|(key, _)| APP_SETTINGS.iter().any(|name| name.eq_ignore_ascii_case(key)))
        || site_settings.any(|setting| setting.value.as_str().is_some_and(|text| !text.is_empty()))
}

fn links_not_ignored(app: &Block) -> Vec<String> {
    let mut links =
        Vec::from(LINKS.map(|link| format!("tags[\"hidden-link: /app-insights-{link}\"]")));
    for ignored in app.attributes_at(IGNORE_CHANGES) {
        let entries = ignored.value.as_list().unwrap_or(std::slice::from_ref(&ignored.value));
        for entry in entries.iter().filter_map(Value::as_str) {
            links.retain(|link| !["all", "tags", link].contains(&entry));
        }
    }
    links
}

#[test]
fn the_message_names_the_links_that_are_left() {
    crate::test(&RULE)
        .check(
            r#"
resource "azurerm_windows_web_app" "a" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  app_settings = { appinsights_instrumentationkey = "1" }
  lifecycle {
    ignore_changes = [
      tags["hidden-link: /app-insights-conn-string"],
      tags["hidden-link: /app-insights-instrumentation-key"],
    ]
  }
}
"#,
        )
        .says(r#"add tags["hidden-link: /app-insights-resource-id"] to"#);
}

#[test]
fn all_changes_ignored_or_insights_unused() {
    crate::test(&RULE).check(
        r#"
resource "azurerm_windows_function_app" "a" {
  site_config { application_insights_key = "1" }
  lifecycle { ignore_changes = all }
}
resource "azurerm_windows_function_app" "b" {
  site_config { application_insights_key = "" }
}
"#,
    );
}
