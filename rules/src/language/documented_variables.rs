use crate::prelude::*;
use crate::support::declarations::report_undescribed;

rule! {
    /// Finds variables without a description.
    ///
    /// Terraform shows the description when it asks for a value, and registries list it.
    ///
    /// ```hcl,bad
    /// variable "zone" {}
    /// ```
    ///
    /// ```hcl,good
    /// variable "zone" { description = "Where the disks live." }
    /// ```
    name: "terraform_documented_variables",
    severity: Notice,
    preset: All,
    needs: { quotes_only_names: true },
}

fn check(ctx: &mut Context) {
    report_undescribed(ctx, Kind::Variable);
}

#[test]
fn overrides_are_merged() {
    check_rule(
        &RULE,
        r#"
variable "a" {}
variable "b" { description = "Old." }
#^^^^^^^^^^^ variable `b` has no description; add one
# file: override.tf
variable "a" { description = "New." }
variable "b" { description = "" }"#,
    );
}
