use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("azurerm_linux_virtual_machine_invalid_name", Severity::Error, check)
        .about(
            "Finds Linux machine names that are not valid host names. Without `computer_name`, \
         the name is the host name. \
         It may have up to 64 letters, digits, hyphens and inner dots, and must start with a \
         letter or digit.",
        )
        .on(&["resource.azurerm_linux_virtual_machine"])
        .finds_omissions();

fn check(ctx: &mut Context) {
    crate::virtual_machine::check_host_name(
        ctx,
        "azurerm_linux_virtual_machine",
        "^[a-zA-Z0-9]([a-zA-Z0-9.-]{0,62}[a-zA-Z0-9-])?$",
        "up to 64 letters, digits, hyphens and inner dots, starting with a letter or digit",
    );
}

#[test]
fn host_name_limits() {
    crate::test(&RULE).check(
        r#"
resource "azurerm_linux_virtual_machine" "a" {
  name = "db_1"
#        ^^^^^^
}
resource "azurerm_linux_virtual_machine" "b" {
  name = "db."
#        ^^^^^
}
resource "azurerm_linux_virtual_machine" "c" {
  name = format("%065d", 0)
#        ^^^^^^^^^^^^^^^^^^
}
resource "azurerm_linux_virtual_machine" "d" {
  name = format("%064d", 0)
}
resource "azurerm_linux_virtual_machine" "e" {
  name = "db.eu-1"
}
resource "azurerm_linux_virtual_machine" "f" {
  name = "d"
}
"#,
    );
}

#[test]
fn computer_name_replaces_the_name() {
    crate::test(&RULE).check(
        r#"
variable "unknown" {}
resource "azurerm_linux_virtual_machine" "a" {
  name          = "db_1"
  computer_name = var.unknown
}
resource "azurerm_linux_virtual_machine" "b" {
  name          = "db_1"
#                 ^^^^^^
  computer_name = null
}
"#,
    );
}
