use hcl::BinaryOp;

use crate::prelude::*;
use crate::support::rewrite::around;

rule! {
    /// Finds `==` and `!=` with `[]` on one side.
    ///
    /// Two values are equal only if their types are. `[]` is a tuple, so no list or set equals it,
    /// not even an empty one.
    ///
    /// ```hcl,bad
    /// locals { regional = var.zones == [] }
    /// ```
    ///
    /// ```hcl,good
    /// locals { regional = length(var.zones) == 0 }
    /// ```
    ///
    /// The fix is unsafe because it changes the result for an empty list, and so perhaps the plan.
    name: "terraform_empty_list_equality",
    severity: Warning,
    preset: Recommended,
    fix: Unsafe,
}

fn check(ctx: &mut Context) {
    let is_empty_tuple =
        |side: Expr| matches!(side.kind(), ExprKind::Tuple(items) if items.is_empty());
    for expr in ctx.native_expressions() {
        let ExprKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::NotEq), lhs, rhs } = expr.kind()
        else {
            continue;
        };
        let other = match (is_empty_tuple(lhs), is_empty_tuple(rhs)) {
            (_, true) => lhs,
            (true, _) => rhs,
            _ => continue,
        };
        let edits = around(expr, &[other.without_parens()], &["length(", &format!(") {op} 0")]);
        ctx.report(
            expr.location(),
            format!("no list or set equals `[]`; write `length(…) {op} 0`"),
        )
        .fix(Safety::Unsafe, edits);
    }
}

#[test]
fn either_side() {
    check_rule(
        &RULE,
        "
locals {
  a = [] != (x) ? 1 : 0
#     ^^^^^^^^^ no list or set equals `[]`; write `length(…) != 0`
  b = y && x == [ ]
#          ^^^^^^^^ no list or set equals `[]`
  c = [x == ([]), x == {}, x == [1]]
}",
    )
    .fixes_to(
        "
locals {
  a = length(x) != 0 ? 1 : 0
  b = y && length(x) == 0
  c = [x == ([]), x == {}, x == [1]]
}",
    );
}
