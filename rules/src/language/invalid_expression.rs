use terraform::semantic::guard::{is_caught, may_not_run};
use terraform::semantic::{
    Argument, Declaration, Mention, Role, Target, is_instance_key, step_after,
};

use crate::faults::Failure;
use crate::prelude::*;
use crate::support::{failures, plan, releases, repetition};

rule! {
    /// Finds expressions that fail, for any input or in the first plan of an environment.
    ///
    /// Under `--strict`, [values flow](../evaluation.md#a-first-plan) through resources and
    /// modules. So the rule finds an index past the last instance of a resource, or a key that one
    /// environment's map lacks. If a module call causes the failure, it is reported at the call's
    /// argument. The rule also finds a `count` or `for_each` of the wrong type, a condition that
    /// is neither true nor false, and a reference with a missing or extra instance key.
    ///
    /// Nothing is reported inside `try` or `can`, or in a branch, loop or `dynamic` block that may
    /// not run. The exception is a missing or extra instance key on a resource, which Terraform
    /// refuses even there.
    ///
    /// ```hcl,bad
    /// variable "database" { type = object({ port = number }) }
    /// output "port" { value = var.database.prot }
    /// ```
    ///
    /// ```hcl,good
    /// variable "database" { type = object({ port = number }) }
    /// output "port" { value = var.database.port }
    /// ```
    ///
    /// A module that needs a release before 1.0, or after Terraform 1.16 or OpenTofu 1.12, is
    /// skipped with a note.
    name: "terraform_invalid_expression",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::OneValue },
}

fn check(ctx: &mut Context) {
    if !releases::are_known(ctx) {
        return;
    }
    let model = ctx.model();
    for argument in model.arguments() {
        if let Some((at, error)) = failures::own(&model, argument).filter(|(_, it)| !it.is_of_call)
        {
            ctx.report(at, &error.message);
        }
        if let Some(message) = repetition::for_any_input(&model, argument) {
            ctx.report(argument.attribute.value().location(), message);
        }
        for mention in argument.mentions() {
            check_instance_key(ctx, argument, mention);
        }
    }
    if ctx.subject.schemas.is_some() {
        plan::report(ctx, Failure::Expression);
    }
}

fn check_instance_key<'a>(ctx: &mut Context<'a>, argument: &Argument<'a>, mention: &Mention<'a>) {
    let Target::Declared(target, Declaration::Block(block)) = mention.target else {
        return;
    };
    let is_call = match target {
        Address::Call(_) => true,
        Address::Resource(Kind::Resource | Kind::Data | Kind::Ephemeral, ..) => false,
        _ => return,
    };
    let Some(step) = step_after(mention.name) else {
        return;
    };
    let repetition = ["count", "for_each"].into_iter().find(|it| block.has(it));
    let address = mention.name.source();
    let message = match (step.kind(), repetition) {
        // A call's instances are a map like any other, whose keys may follow a dot.
        (ExprKind::GetAttr { .. }, Some("for_each")) if is_call => return,
        (ExprKind::GetAttr { .. }, Some(_)) if argument.role != Role::Value => return,
        (ExprKind::GetAttr { .. }, Some(name)) => {
            format!("`{address}` sets `{name}`, so it needs an instance key in brackets")
        }
        (ExprKind::Index { key, .. }, None) if is_instance_key(key, is_call) => {
            format!("`{address}` sets no `count` or `for_each`, so it takes no instance key")
        }
        _ => return,
    };
    // Terraform checks the fixed steps after a resource before it evaluates anything.
    let is_checked_early = !is_call && mention.name.next_step().is_some();
    let runs = || {
        argument.role == Role::Value
            && !(is_caught(step) || may_not_run(step) || ctx.model().may_not_run(&argument.site))
    };
    if is_checked_early || runs() {
        let whole = mention.reference.expr().span().max(step.span());
        // What could not be read may override `count` and `for_each`.
        ctx.report_omission(step.file().at(whole), message);
    }
}

#[test]
fn one_finding_where_the_failure_is() {
    check_rule(
        &RULE,
        r#"
variable "db" {
  type    = object({ port = number })
  default = null
}
locals {
  a = 1 + var.db.prot
#         ^^^^^^^^^^^ there is no attribute or key "prot" in an object
  b = local.a * var.db.port
  c = upper("a") + 1
#     ^^^^^^^^^^ as an operand: a number is needed, and this string is not one
  d = upper([])
  e = { var.gone = 1 }
  f = [try([][0], 1), var.db.port > 1 ? [][0] : 1, [for x in [] : [][0]]]
  g = local.g
  h = { a = [x.b.id, path.root.name] }
#                    ^^^^^^^^^^^^^^ there is no attribute or key "name" in a string
}
resource "x" "a" {
  dynamic "never" {
    for_each = []
    content { a = [][0] }
  }
  dynamic "maybe" {
    for_each = x.b.list
    content { a = [][0] }
  }
  dynamic "always" {
    for_each = [1]
    content { a = always.valeu }
#                 ^^^^^^^^^^^^ there is no attribute or key "valeu" in an object
  }
}
resource "x" "b" {}"#,
    );
}

#[test]
fn a_condition_must_be_true_or_false_even_in_a_check() {
    check_rule(
        &RULE,
        r#"
variable "name" {}
variable "zone" {}
resource "x" "a" {
  precondition { condition = var.name }
  assert { condition = var.name }
  lifecycle {
    precondition { condition = var.name }
#                              ^^^^^^^^ the condition is neither true nor false
    precondition { condition = x.b.list }
  }
}
resource "x" "b" {}
output "a" {
  precondition { condition = var.zone }
#                            ^^^^^^^^ the condition is null, but must be true or false
}
check "a" {
  data "x" "c" { size = var.name + 1 }
#                       ^^^^^^^^ as an operand: a number is needed, and this string is not one
  assert {
    condition     = var.name != ""
    error_message = var.zone.name
#                   ^^^^^^^^^^^^^ there is no attribute or key "name" in null
  }
  assert { condition = var.name == "" }
  assert { condition = data.x.c.is_up }
  assert { condition = var.name > 1 }
#                      ^^^^^^^^ as an operand: a number is needed, and this string is not one
  assert { condition = var.zone }
#                      ^^^^^^^^ the condition is null, but must be true or false
}
# file: terraform.tfvars
name = "web"
zone = null"#,
    );
}

#[test]
fn what_a_checkout_lacks_proves_nothing() {
    check_rule(
        &RULE,
        r#"
locals {
  a = split("/", path.module)[1]
  b = split("/", abspath("."))[99]
  c = { prod = 1 }[terraform.workspace]
}"#,
    );
}

#[test]
fn instance_keys() {
    check_rule(
        &RULE,
        r#"
resource "x" "one" {}
resource "x" "many" { count = 2 }
module "one" { source = "a/b/c" }
module "list" { count = 2 }
module "map" { for_each = { a = 1 } }
resource "x" "reader" {
  count = 1
  a = [x.many.id, try(x.one[0].id, 1), x.one[count.index]]
#      ^^^^^^^^^ `x.many` sets `count`, so it needs an instance key in brackets
#                     ^^^^^^^^^^^ `x.one` sets no `count` or `for_each`, so it takes no instance key
#                                      ^^^^^^^^^^^^^^^^^^ `x.one` sets no `count` or `for_each`
  b = [module.list.id, module.one[0].id]
#      ^^^^^^^^^^^^^^ `module.list` sets `count`, so it needs an instance key in brackets
#                      ^^^^^^^^^^^^^^^^ `module.one` sets no `count` or `for_each`
  c = [x.many[*].id, x.many.0.id, x.one[*].id, x.one[x.one.key], module.map.a.id]
  d = [module.one["id"], try(module.one[0].id, 1), x.one.on ? module.list.id : 1]
  lifecycle { replace_triggered_by = [x.many.id] }
}"#,
    );
}

#[test]
fn count_and_for_each() {
    let module = |argument: &str| {
        let variables = "variable \"on\" { type = bool }\nvariable \"key\" { sensitive = true }";
        format!("{variables}\nmodule \"a\" {{\n{argument}\n")
    };
    for (name, bad, good) in [
        ("count", "var.on", "var.on ? 1 : 0"),
        ("count", "-1", "\"2\""),
        ("count", "1.5", "var.key"),
        ("count", "null", "0"),
        ("for_each", "[]", "toset([])"),
        ("for_each", "toset([1])", "{ a = null }"),
        ("for_each", "toset([\"a\", null])", "toset([\"a\"])"),
        ("for_each", "var.key", "nonsensitive(var.key)"),
    ] {
        check_rule(&RULE, &(module(&format!("{name} = {good}")) + "}"));
        let carets = format!("#{} {}", " ".repeat(name.len() + 1), "^".repeat(bad.len()));
        check_rule(&RULE, &(module(&format!("{name} = {bad}\n{carets}")) + "}"));
    }
}
