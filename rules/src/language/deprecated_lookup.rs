use crate::prelude::*;
use crate::support::rewrite::{Role, around, is_single_resource, needs_parens, role};

rule! {
    /// Finds `lookup` without a default.
    ///
    /// That form is deprecated, and an index does the same.
    ///
    /// ```hcl,bad
    /// locals { team = lookup(var.tags, "team") }
    /// ```
    ///
    /// ```hcl,good
    /// locals { team = var.tags["team"] }
    /// ```
    name: "terraform_deprecated_lookup",
    severity: Warning,
    preset: Recommended,
    needs: { quotes_only_names: true },
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for expr in ctx.native_expressions() {
        let ExprKind::Call(call) = expr.kind() else {
            continue;
        };
        if call.name != "lookup" || call.arguments.len() != 2 {
            continue;
        }
        let arguments: Vec<_> = call.arguments.iter().collect();
        let (open, middle) = if needs_parens(arguments[0], Role::Base)
            || is_single_resource(ctx.module, arguments[0])
        {
            ("(", ")[")
        } else {
            ("", "[")
        };
        // Terraform refuses a reference as a bare key.
        let (open_key, close) = if role(expr) == Role::ObjectKey { ("(", "])") } else { ("", "]") };
        let edits = around(expr, &arguments, &[&[open_key, open].concat(), middle, close]);
        // `terraform fmt` turns `a[true]` into `a[]`.
        let is_keyword = matches!(arguments[1].kind(), ExprKind::Bool(_) | ExprKind::Null);
        ctx.report(
            expr.location(),
            "`lookup` without a default is deprecated; write `map[key]`, or give a default",
        )
        .fix(Safety::Safe, if call.expands || is_keyword { None } else { edits });
    }
}

#[test]
fn the_index_applies_to_the_whole_map() {
    check_rule(
        &RULE,
        r#"
locals {
  a = lookup(lookup(x, "k"), y)
#     ^^^^^^^^^^^^^^^^^^^^^^^^^ `lookup` without a default is deprecated; write `map[key]`, or give a default
#            ^^^^^^^^^^^^^^ `lookup` without a default is deprecated
  b = lookup(x ? y : z, "k")
#     ^^^^^^^^^^^^^^^^^^^^^^ `lookup` without a default is deprecated
  c = { lookup(x, "k") = lookup(x, "k", 1) }
#       ^^^^^^^^^^^^^^ `lookup` without a default is deprecated
  d = lookup(x, y...)
#     ^^^^^^^^^^^^^^^ `lookup` without a default is deprecated
  e = lookup(x, true)
#     ^^^^^^^^^^^^^^^ `lookup` without a default is deprecated
}"#,
    )
    .fixes_to(
        r#"
locals {
  a = x["k"][y]
  b = (x ? y : z)["k"]
  c = { (x["k"]) = lookup(x, "k", 1) }
  d = lookup(x, y...)
  e = lookup(x, true)
}"#,
    );
}

#[test]
fn a_key_does_not_become_an_instance_key() {
    check_rule(
        &RULE,
        r#"
resource "r" "one" {}
data "d" "one" {}
resource "r" "many" { for_each = var.x }
locals {
  a = lookup(r.one, "id")
#     ^^^^^^^^^^^^^^^^^^^ `lookup` without a default is deprecated
  b = lookup(data.d.one, "id")
#     ^^^^^^^^^^^^^^^^^^^^^^^^ `lookup` without a default is deprecated
  c = lookup(r.many, "id")
#     ^^^^^^^^^^^^^^^^^^^^ `lookup` without a default is deprecated
}"#,
    )
    .fixes_to(
        r#"
resource "r" "one" {}
data "d" "one" {}
resource "r" "many" { for_each = var.x }
locals {
  a = (r.one)["id"]
  b = (data.d.one)["id"]
  c = r.many["id"]
}"#,
    );
}
