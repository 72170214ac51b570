use std::cell::LazyCell;
use std::rc::Rc;

use terraform::eval::{Blame, Evaluator, Variable};
use terraform::value::Marks;

use crate::faults::Fault;
use crate::prelude::*;
use crate::support::plan;

rule! {
    /// Finds an output of a root module that holds a sensitive value and is not marked.
    ///
    /// Terraform refuses such an output unless it has `sensitive = true`. The value may come from a
    /// sensitive variable, a called module's sensitive output, or an attribute that its provider
    /// marks as sensitive. Only a [root](../terms.md#root) module is checked, since a called module
    /// may pass such a value on.
    ///
    /// ```hcl,bad
    /// provider "aws" {}
    /// variable "token" { sensitive = true }
    /// output "header" { value = "Bearer ${var.token}" }
    /// ```
    ///
    /// ```hcl,good
    /// provider "aws" {}
    /// variable "token" { sensitive = true }
    /// output "header" {
    ///   value     = "Bearer ${var.token}"
    ///   sensitive = true
    /// }
    /// ```
    name: "terraform_sensitive_output",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::Outside, reads_plans: true },
}

fn check(ctx: &mut Context) {
    let plans = Rc::clone(&ctx.subject.plans);
    let subject = ctx.subject.clone();
    let is_root = LazyCell::new(|| subject.is_root());
    for found in plan::find_in_roots(&plans, &unmarked_outputs) {
        if *is_root {
            let finding = ctx.report(found.place(), &found.fault.message);
            found.describe(finding.help(Some("add `sensitive = true`")), &plans);
        }
    }
}

fn unmarked_outputs<'a>(root: &Evaluator<'a>) -> Vec<Fault<'a, ()>> {
    let outputs = root.module().blocks(Kind::Output).iter();
    let unmarked = outputs.filter(|output| Variable(output).marks().is_empty());
    let holding = unmarked
        .filter(|output| root.output_value(output.name()).deep_marks().contains(Marks::SENSITIVE));
    let fault = |output: &Block<'a>| Fault {
        what: (),
        message: format!("output `{}` holds a sensitive value", output.name()),
        blame: Blame::at(output.header()),
    };
    holding.map(fault).collect()
}

#[test]
fn only_in_a_root() {
    let outputs = r#"
variable "token" { sensitive = true }
module "app" { source = "./app" }
output "user" { value = { user = "a", token = var.token }.user }
output "lifted" { value = nonsensitive(var.token) }
output "of_module" { value = [module.app.key] }
CARETS
# file: app/main.tf
output "key" {
  value     = "a"
  sensitive = true
}"#;
    check_rule(&RULE, &outputs.replace("CARETS", ""));
    let carets =
        "#^^^^^^^^^^^^^^^^^ output `of_module` holds a sensitive value; add `sensitive = true`";
    check_rule(&RULE, &outputs.replace("CARETS", &format!("{carets}\nprovider \"x\" {{}}")));
}
