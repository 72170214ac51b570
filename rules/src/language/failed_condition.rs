use crate::faults::Failure;
use crate::prelude::*;
use crate::support::{plan, releases};

rule! {
    /// Finds a `precondition` or `postcondition` that is false, and quotes its `error_message`.
    ///
    /// It uses the values of [each environment](../environments.md). A condition in a called module
    /// is reported at the first of the call's arguments that it depends on. The rule skips a block
    /// that may have no instance. It also skips `check` blocks, whose failure is only a warning.
    ///
    /// ```hcl,bad
    /// locals { nodes = ["a", "b"] }
    /// output "nodes" {
    ///   value = local.nodes
    ///   precondition {
    ///     condition     = length(local.nodes) % 2 == 1
    ///     error_message = "A quorum needs an odd number of nodes."
    ///   }
    /// }
    /// ```
    ///
    /// ```hcl,good
    /// locals { nodes = ["a", "b", "c"] }
    /// output "nodes" {
    ///   value = local.nodes
    ///   precondition {
    ///     condition     = length(local.nodes) % 2 == 1
    ///     error_message = "A quorum needs an odd number of nodes."
    ///   }
    /// }
    /// ```
    name: "terraform_failed_condition",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::Outside, reads_plans: true },
}

fn check(ctx: &mut Context) {
    if releases::are_known(ctx) {
        plan::report(ctx, Failure::Condition);
    }
}

#[test]
fn only_certain_instances_and_no_secret() {
    check_rule(
        &RULE,
        r#"
variable "n" {}
variable "pin" { sensitive = true }
resource "terraform_data" "port" {
  for_each = { a = 80, b = 443, c = 8443 }
  input    = each.value
  lifecycle {
    postcondition {
      condition     = self.input > 1023
#                     ^^^^^^^^^^^^^^^^^ the postcondition fails: 80 is reserved.
      error_message = "${self.input} is reserved."
    }
    precondition {
      condition     = var.pin == "0"
#                     ^^^^^^^^^^^^^^ the precondition fails
      error_message = "Not ${var.pin}."
    }
  }
}
resource "terraform_data" "maybe" {
  count = var.n
  lifecycle {
    precondition { condition = false }
  }
}
check "only_a_warning" {
  assert { condition = false }
}
# file: terraform.tfvars
pin = "4471""#,
    )
    .never_says("4471");
}
