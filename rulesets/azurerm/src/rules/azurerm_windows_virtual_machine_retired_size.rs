use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("azurerm_windows_virtual_machine_retired_size", Severity::Notice, check)
        .about(
            "Finds sizes of `azurerm_windows_virtual_machine` that Azure has retired, or has \
         announced that it will.",
        )
        .on(&["resource.azurerm_windows_virtual_machine"]);

fn check(ctx: &mut Context) {
    crate::virtual_machine::check_retired_size(ctx, "azurerm_windows_virtual_machine");
}

#[test]
fn only_listed_sizes() {
    crate::test(&RULE).check(
        r#"
resource "azurerm_windows_virtual_machine" "a" {
  size = "Standard_G1"
#        ^^^^^^^^^^^^^
}
resource "azurerm_windows_virtual_machine" "b" {
  size = "Standard_F2s"
}
"#,
    );
}
