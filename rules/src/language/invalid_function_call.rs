use std::path::Path;

use files::join;
use hcl::Call;
use terraform::eval::Error;
use terraform::value::ErrorKind;
use terraform::{functions, references};

use crate::faults::Failure;
use crate::prelude::*;
use crate::support::{failures, plan, releases};
use terraform::semantic::guard::{catches, is_caught, is_in_type};
use terraform::semantic::{Argument, Referent, Role};

rule! {
    /// Finds function calls that fail, for any input or in the first plan of an environment.
    ///
    /// An unknown function, a wrong number of arguments, and a provider's function without its entry
    /// in `required_providers` are reported in any branch. Other failures are reported where the call
    /// certainly runs, with the [values](../evaluation.md#a-first-plan) that are known there.
    ///
    /// ```hcl,bad
    /// locals { subnet = cidrsubnet("10.0.0.0/24", 2, 4) }
    /// ```
    ///
    /// ```hcl,good
    /// locals { subnet = cidrsubnet("10.0.0.0/24", 2, 3) }
    /// ```
    ///
    /// A missing file is reported only if it is a template under `path.module`, since a build may
    /// create other files before Terraform runs. Calls inside `try` and `can` are skipped. A module
    /// that needs a release before 1.0, or after Terraform 1.16 or OpenTofu 1.12, is skipped with a
    /// note.
    name: "terraform_invalid_function_call",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::OneValue },
}

fn check(ctx: &mut Context) {
    if !releases::are_known(ctx) {
        return;
    }
    let model = ctx.model();
    for argument in model.arguments().iter().filter(|it| it.role == Role::Value) {
        let mut failure = None;
        for (expr, call) in calls(argument.attribute.value()) {
            let failure = *failure.get_or_insert_with(|| failures::own(&model, argument));
            let is_judged = || !is_caught(expr) && !is_in_type(expr);
            if let Some(provider) = unrequired_provider(ctx, call) {
                if is_judged() {
                    let message = format!(
                        "`{}` needs an entry for `{provider}` in `required_providers`",
                        call.name
                    );
                    ctx.report_omission(expr.location(), message);
                }
            } else if let Some(message) = fault_in_form(call) {
                if is_judged() {
                    ctx.report(expr.location(), message);
                }
            } else if let Some((at, error)) = failure
                && error.is_of_call
                && at.span == expr.span()
                && !catches(expr)
                && is_judged()
                && counts(ctx, argument, call, error)
            {
                ctx.report(expr.location(), &error.message);
            }
        }
    }
    if ctx.subject.schemas.is_some() {
        plan::report(ctx, Failure::Call);
    }
}

fn calls(expr: Expr<'_>) -> impl Iterator<Item = (Expr<'_>, Call<'_>)> {
    expr.descendants().filter_map(|expr| match expr.kind() {
        ExprKind::Call(call) => Some((expr, call)),
        _ => None,
    })
}

/// The provider whose function this calls, if `required_providers` lacks it.
fn unrequired_provider<'c>(ctx: &Context, call: Call<'c>) -> Option<&'c str> {
    let (provider, _) = call.name.strip_prefix("provider::")?.split_once("::")?;
    ctx.module.settings().required_provider(provider).is_none().then_some(provider)
}

/// What is wrong with a call whatever the values of its arguments.
fn fault_in_form(call: Call) -> Option<String> {
    let checked = functions::lookup(call.name).and_then(|function| {
        if call.expands { Ok(()) } else { function.check_arity(call.arguments.len()) }
    });
    checked.err().map(|error| error.message)
}

fn counts<'a>(ctx: &Context<'a>, argument: &Argument<'a>, call: Call, error: &Error) -> bool {
    if error.kind != ErrorKind::MissingFile {
        return true;
    }
    let ("templatefile" | "core::templatefile", Some(path)) = (call.name, call.arguments.get(0))
    else {
        return false;
    };
    let starts_at_module = references(path.descendants())
        .any(|reference| matches!(reference.referent(), Referent::Path("module")));
    let path = ctx.model().scope(&argument.site).value(path);
    let path = path.as_str().map(|path| join(Path::new("."), path));
    let exists = |path| ctx.subject.sources.files().exists(&join(ctx.module.folder(), path));
    // If the template exists, what is absent is a file that it reads.
    starts_at_module && path.is_some_and(|path| !path.starts_with("..") && !exists(path))
}

#[test]
fn names_and_counts_in_any_branch() {
    check_rule(
        &RULE,
        r#"
terraform {
  required_providers { aws = {} }
}
variable "on" { type = list(bool) }
locals {
  a = var.on[0] ? lenght([]) : lower("a", "b")
#                 ^^^^^^^^^^ there is no function `lenght`; did you mean `length`?
#                              ^^^^^^^^^^^^^^^ `lower` takes 1 argument, not 2
  b = [provider::aws::f(1), provider::gcp::f(1)]
#                           ^^^^^^^^^^^^^^^^^^^ `provider::gcp::f` needs an entry for `gcp` in `required_providers`
  c = [try(later(), 1), max([1]...), convert([], list(object({ a = optional(string) })))]
}"#,
    );
}

#[test]
fn the_call_that_fails_and_not_those_around_it() {
    check_rule(
        &RULE,
        r#"
variable "names" { type = list(string) }
locals {
  a = trimspace(upper(var.names))
#               ^^^^^^^^^^^^^^^^ argument 1 of `upper`: a string is needed, not a list
  b = lower(local.a)
  c = upper("a") + abs([][0])
  d = length(var.names) > 0 ? tonumber("x") : 0
  e = lower(["a", "b"]...)
#     ^^^^^^^^^^^^^^^^^^^^ `lower` takes 1 argument, not 2
  f = try(tonumber("x"))
  g = lookup(var.names, "a", 1)
#     ^^^^^^^^^^^^^^^^^^^^^^^^^ `lookup`: argument 1 must be a map or object, not a list
  h = element(toset(var.names), 0)
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `element`: argument 1 must be a list or tuple, not a set
  i = [element(var.names, 0), merge({ a = var.names }, null)]
}"#,
    );
}

#[test]
fn only_releases_before_one_are_skipped() {
    let module = |version| {
        format!("terraform {{ required_version = \"{version}\" }}\nlocals {{ a = list() }}\n")
    };
    for version in ["~> 0.12", "0.14.3", ">= 0.12, < 1.0", "<= 0.15"] {
        check_rule(&RULE, &module(version));
    }
    for version in [">= 0.12", "< 1.1", "~> 1.3", "> 1.0", "!= 1.0.0"] {
        check_rule(
            &RULE,
            &(module(version) + "#            ^^^^^^ `list` was removed in Terraform 0.15"),
        );
    }
}
