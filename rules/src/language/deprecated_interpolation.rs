use crate::prelude::*;
use crate::support::rewrite::{
    Role, around, is_single_resource, needs_parens, role, runs_together,
};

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
    needs: { quotes_only_names: true },
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for expr in ctx.native_expressions() {
        let ExprKind::Wrapped(inner) = expr.kind() else {
            continue;
        };
        let role = role(expr);
        let reads_as_instance = role == Role::Base && is_single_resource(ctx.module, inner);
        let pieces = if needs_parens(inner, role) || runs_together(inner, expr) || reads_as_instance
        {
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
#     ^^^^^^^^^^^^^^ this string is only an interpolation; drop the quotes and `${}`
  b = "${x + 1}" * 3
#     ^^^^^^^^^^ this string is only an interpolation
  c = { "${x}" = "${x[*].y}"[0] }
#       ^^^^^^ this string is only an interpolation
#                ^^^^^^^^^^^ this string is only an interpolation
  d = "${x}"-1 + "${x.0}".1
#     ^^^^^^ this string is only an interpolation
#                ^^^^^^^^ this string is only an interpolation
  e = "${x &&
#     ^^^^^^^ this string is only an interpolation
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
  d = (x)-1 + (x.0).1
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
#     ^^^^^^^^^^^^^^^^ this string is only an interpolation
  b = ["${<<END
#      ^^^^^^^^ this string is only an interpolation
END
  }"]
}"#,
    )
    .has_no_fix();
}
