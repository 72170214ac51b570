use hcl::{File, Shape};
use terraform::semantic::Referent;
use terraform::version::{Constraints, Version};
use terraform::{Reference, references};

use crate::prelude::*;

rule! {
    /// Finds `terraform.workspace` in modules with the `remote` backend that allow Terraform 1.0.
    ///
    /// Before Terraform 1.1, `terraform.workspace` is always `"default"` in a remote run.
    ///
    /// ```hcl,bad
    /// terraform {
    ///   required_version = ">= 1.0"
    ///   backend "remote" {}
    /// }
    ///
    /// locals { name = "api-${terraform.workspace}" }
    /// ```
    ///
    /// ```hcl,good
    /// terraform {
    ///   required_version = ">= 1.1"
    ///   backend "remote" {}
    /// }
    ///
    /// locals { name = "api-${terraform.workspace}" }
    /// ```
    name: "terraform_workspace_remote",
    severity: Warning,
    preset: Recommended,
    needs: { finds_omissions: true },
}

const MESSAGE: &str = "before Terraform 1.1, `terraform.workspace` is `default` in remote runs; require 1.1 or use a variable";

fn check(ctx: &mut Context) {
    let settings = ctx.module.settings();
    let is_remote = settings.backend.is_some_and(|backend| backend.label(0) == Some("remote"));
    if !is_remote || !allows_terraform_1_0(&settings.required_versions) {
        return;
    }
    for file in ctx.files() {
        if !file.is_json() {
            for reference in references(file.expressions()).filter(is_workspace) {
                ctx.report(reference.expr().location(), MESSAGE);
            }
            continue;
        }
        // tflint points at the whole value of a top-level property.
        let flat = File::parse_json("", file.text(), |_, _| Shape::Argument);
        for value in flat.body().attributes().map(hcl::Attribute::value) {
            if references(value.descendants()).any(|reference| is_workspace(&reference)) {
                ctx.report(file.at(value.span()), MESSAGE);
            }
        }
    }
}

fn is_workspace(reference: &Reference) -> bool {
    reference.root == "terraform" && matches!(reference.referent(), Referent::Run("workspace"))
}

fn allows_terraform_1_0(required_versions: &[hcl::Attribute]) -> bool {
    const LAST_PATCH: u64 = 11;
    let all = required_versions.iter().map(|version| Constraints::parse(version.value().as_str()?));
    let Some(all) = all.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) else {
        return false;
    };
    (0..=LAST_PATCH)
        .any(|patch| all.iter().all(|constraints| constraints.allows(&Version::new([1, 0, patch]))))
}

#[test]
fn all_constraints_decide_together() {
    let module = r#"
terraform {
  required_version = "> 0.14"
  backend "remote" {}
}
locals { a = x[terraform.workspace] }
"#;
    check_rule(
        &RULE,
        &format!("{module}#              ^^^^^^^^^^^^^^^^^^^ is `default` in remote runs"),
    );
    check_rule(&RULE, &format!("{module}terraform {{ required_version = \"> 1.0.11\" }}"));
}
