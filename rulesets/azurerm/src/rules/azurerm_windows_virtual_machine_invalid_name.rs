use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("azurerm_windows_virtual_machine_invalid_name", Severity::Error, check)
        .about(
            "Finds Windows machine names that are not valid host names. Without `computer_name`, \
         the name is the host name. \
         It may have up to 15 letters, digits and hyphens, and must end with a letter or digit.",
        )
        .on(&["resource.azurerm_windows_virtual_machine"])
        .finds_omissions();

fn check(ctx: &mut Context) {
    crate::virtual_machine::check_host_name(
        ctx,
        "azurerm_windows_virtual_machine",
        "^[a-zA-Z0-9]?[a-zA-Z0-9-]{0,13}[a-zA-Z0-9]$",
        "up to 15 letters, digits and hyphens, ending with a letter or digit",
    );
}

#[test]
fn host_name_limits() {
    crate::test(&RULE).check(
        r#"
resource "azurerm_windows_virtual_machine" "a" {
  name = "db.eu"
#        ^^^^^^^
}
resource "azurerm_windows_virtual_machine" "b" {
  name = "db-"
#        ^^^^^
}
resource "azurerm_windows_virtual_machine" "c" {
  name = format("d%015d", 0)
#        ^^^^^^^^^^^^^^^^^^^
}
resource "azurerm_windows_virtual_machine" "d" {
  name = format("d%014d", 0)
}
"#,
    );
}
