use crate::prelude::*;
use crate::support::rewrite::{around, needs_parens, role, touches_name};

rule! {
    /// Finds strings that hold one interpolation and nothing else.
    ///
    /// Terraform 0.11 needed the quotes. Now they only suggest a string, while the value keeps its
    /// own type.
    ///
    /// ```hcl,bad
    /// locals { size = "${var.size}" }
    /// ```
    ///
    /// ```hcl,good
    /// locals { size = var.size }
    /// ```
    name: "terraform_deprecated_interpolation",
    severity: Warning,
    preset: Recommended,
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for expr in ctx.native_expressions() {
        let ExprKind::Wrapped(inner) = expr.kind() else {
            continue;
        };
        let pieces = if needs_parens(inner, role(expr)) || touches_name(expr) {
            ["(", ")"]
        } else {
            ["", ""]
        };
        ctx.report(
            expr.location(),
            "this string is only an interpolation; drop the quotes and `${}`",
        )
        .fix(Safety::Safe, around(expr, &[inner], &pieces));
    }
}

#[test]
fn parentheses_replace_quotes_that_group() {
    check_rule(
        &RULE,
        r#"
locals {
  a = "${x ? 1 : 2}"
#     ^^^^^^^^^^^^^^
  b = "${x + 1}" * 3
#     ^^^^^^^^^^
  c = { "${x}" = "${x[*].y}"[0] }
#       ^^^^^^
#                ^^^^^^^^^^^
  d = "${x}"-1
#     ^^^^^^
  e = "${x &&
#     ^^^^^^^
  y}"
  f = ["${x}${y}", " ${~x}", "$${x}", "%{if x}y%{endif}"]
}"#,
    )
    .fixes_to(
        r#"
locals {
  a = x ? 1 : 2
  b = (x + 1) * 3
  c = { (x) = (x[*].y)[0] }
  d = (x)-1
  e = (x &&
  y)
  f = ["${x}${y}", " ${~x}", "$${x}", "%{if x}y%{endif}"]
}"#,
    );
}

#[test]
fn a_comment_or_heredoc_holds_the_fix_back() {
    check_rule(
        &RULE,
        r#"
locals {
  a = "${x /* why */}"
#     ^^^^^^^^^^^^^^^^
  b = ["${<<END
#      ^^^^^^^^
END
  }"]
}"#,
    )
    .has_no_fix();
}
