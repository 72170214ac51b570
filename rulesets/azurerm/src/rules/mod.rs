//! The rules that are more than a row of data, one file each.

mod azurerm_app_service_app_insights_hidden_link;
mod azurerm_app_service_missing_auto_heal_setting;
mod azurerm_linux_virtual_machine_invalid_name;
mod azurerm_linux_virtual_machine_retired_size;
mod azurerm_resource_missing_tags;
mod azurerm_resources_missing_prevent_destroy;
mod azurerm_windows_virtual_machine_invalid_name;
mod azurerm_windows_virtual_machine_retired_size;

pub(crate) const ALL: &[rlint_sdk::Rule] = &[
    azurerm_app_service_app_insights_hidden_link::RULE,
    azurerm_app_service_missing_auto_heal_setting::RULE,
    azurerm_linux_virtual_machine_invalid_name::RULE,
    azurerm_linux_virtual_machine_retired_size::RULE,
    azurerm_resource_missing_tags::RULE,
    azurerm_resources_missing_prevent_destroy::RULE,
    azurerm_windows_virtual_machine_invalid_name::RULE,
    azurerm_windows_virtual_machine_retired_size::RULE,
];
