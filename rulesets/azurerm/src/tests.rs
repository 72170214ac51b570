//! Tests of the generated data, through the rules that use it.

use query::testing::Test;

use super::*;

#[test]
fn sizes_are_listed_in_any_case() {
    Test::new(&RULESET)
        .check(
            r#"
resource "azurerm_virtual_machine" "a" { vm_size = "Standard_D4s_v55" }
#                                                  ^^^^^^^^^^^^^^^^^^
resource "azurerm_virtual_machine" "b" { vm_size = "Standard_D4S_V5" }
"#,
        )
        .says(r#"did you mean "Standard_D4s_v5""#);
}

#[test]
fn the_providers_list_adds_to_the_catalogue() {
    Test::new(&RULESET).only("azurerm_storage_account_invalid_access_tier").check(
        r#"
resource "azurerm_storage_account" "a" { access_tier = "Smart" }
resource "azurerm_storage_account" "b" { access_tier = "smart" }
#                                                      ^^^^^^^
"#,
    );
}

#[test]
fn every_row_is_usable() {
    common::testing::check_every_row(&VALUES, |module| {
        let findings = Test::new(&RULESET).run(module).findings;
        findings.into_iter().map(|finding| finding.rule).collect()
    });
}
