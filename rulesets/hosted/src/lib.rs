//! The clouds' rules that run in rlint itself, since they need more than a plugin can ask for.

mod aws;
mod azurerm;
mod google;
mod image_region;
mod import_id;
mod plans;
#[cfg(test)]
mod rename_tables;

use rules::Registry;

/// Every built-in rule: those that concern no one cloud, then these, each under its plugin.
pub fn all_rules() -> Registry {
    let mut registry = Registry::new();
    registry.add_unless_off("aws", aws::PAGES.rules());
    registry.add_unless_off("azurerm", azurerm::PAGES.rules());
    registry.add_unless_off("google", google::PAGES.rules());
    registry.add(Some("azurerm"), [import_id::RULE.clone()]);
    registry
}
