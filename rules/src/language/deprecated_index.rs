use std::iter::successors;

use crate::prelude::*;
use crate::support::rewrite::{Role, replace, role};

rule! {
    /// Finds the old index and splat forms, `.0` and `.*`.
    ///
    /// They date from Terraform 0.11. `.0` cannot be chained, and after `.*` an index in brackets
    /// picks from the whole result, not from each element.
    ///
    /// ```hcl,bad
    /// locals { ids = aws_instance.web.*.id }
    /// ```
    ///
    /// ```hcl,good
    /// locals { ids = aws_instance.web[*].id }
    /// ```
    ///
    /// The fix adds parentheses where a following index would change its meaning.
    name: "terraform_deprecated_index",
    severity: Warning,
    preset: Recommended,
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for file in ctx.files() {
        for expr in file.expressions() {
            match expr.kind() {
                ExprKind::Index { key, legacy: Some(step), .. }
                    if !file.is_json() || is_interpolated_reference(expr) =>
                {
                    let edits = match legacy_splat_around(expr) {
                        _ if file.is_json() => None,
                        Some(splat) => bracket_splat(splat),
                        None => bracket_step(expr).map(|edit| vec![edit]),
                    };
                    let message = format!("write this index in brackets: `[{}]`", key.source());
                    ctx.report(file.at(step), message).fix(Safety::Safe, edits);
                }
                ExprKind::Splat { each, legacy: true, .. } if !file.is_json() => {
                    ctx.report(root(each).location(), "write this splat in brackets: `[*]`")
                        .fix(Safety::Safe, bracket_splat(expr));
                }
                _ => {}
            }
        }
    }
}

/// The expression, its base, the base of that, and so on.
fn chain(expr: Expr) -> impl Iterator<Item = Expr> {
    successors(Some(expr), |expr| match expr.kind() {
        ExprKind::GetAttr { base, .. }
        | ExprKind::Index { base, .. }
        | ExprKind::Splat { source: base, .. } => Some(base),
        _ => None,
    })
}

/// Where a chain of steps starts, which in post-order is its first node.
fn root(chain: Expr) -> Expr {
    chain.descendants().next().unwrap_or(chain)
}

/// In JSON, tflint sees only the references in templates.
fn is_interpolated_reference(expr: Expr) -> bool {
    let is_template =
        |outer: Expr| matches!(outer.kind(), ExprKind::Wrapped(_) | ExprKind::Template(_));
    root(expr).as_variable().is_some()
        && successors(expr.parent(), |outer| outer.parent()).any(is_template)
}

fn legacy_splat_around(step: Expr) -> Option<Expr> {
    let marker = root(step);
    if !matches!(marker.kind(), ExprKind::SplatItem) || !marker.source().starts_with('.') {
        return None;
    }
    successors(step.parent(), |outer| outer.parent())
        .find(|outer| matches!(outer.kind(), ExprKind::Splat { .. }))
}

fn bracket_step(step: Expr) -> Option<Edit> {
    match step.kind() {
        ExprKind::Index { key, legacy: Some(span), .. } => {
            replace(step.file(), span, format!("[{}]", key.source()))
        }
        _ => replace(step.file(), step.span(), "[*]"),
    }
}

/// A splat and the dotted indexes in it change together, or an index would move out of the splat.
fn bracket_splat(splat: Expr) -> Option<Vec<Edit>> {
    let ExprKind::Splat { each, .. } = splat.kind() else {
        return None;
    };
    let steps = chain(each).filter(|step| !matches!(step.kind(), ExprKind::GetAttr { .. }));
    let mut edits = steps.map(bracket_step).collect::<Option<Vec<_>>>()?;
    if role(splat) == Role::Base {
        if matches!(root(splat).kind(), ExprKind::SplatItem) {
            // Within another splat there is no place to open a parenthesis.
            return None;
        }
        edits.extend([Edit::insert(splat.span().start, "("), Edit::insert(splat.span().end, ")")]);
    }
    Some(edits)
}

#[test]
fn indexes_and_splats_keep_their_meaning() {
    check_rule(
        &RULE,
        "
locals {
  a = f(x).10.y
#         ^^^ write this index in brackets: `[10]`
  b = x.*.y.0
#      ^^ write this splat in brackets: `[*]`
#          ^^ write this index in brackets: `[0]`
  c = x.*.y[0]
#      ^^ write this splat in brackets: `[*]`
  d = x[*].y.0
#           ^^ write this index in brackets: `[0]`
  e = [x[0], x[*].y, 1.5]
}",
    )
    .fixes_to(
        "
locals {
  a = f(x)[10].y
  b = x[*].y[0]
  c = (x[*].y)[0]
  d = x[*].y[0]
  e = [x[0], x[*].y, 1.5]
}",
    );
}

#[test]
fn an_indexed_splat_within_a_splat_stays() {
    check_rule(
        &RULE,
        "
locals { a = x[*].y.*.z[0] }
#                  ^^ write this splat in brackets: `[*]`",
    )
    .has_no_fix();
}

#[test]
fn json_has_only_indexed_references() {
    check_rule(
        &RULE,
        r#"
# file: main.tf.json
{"output": {"o": {"value": "${x.y.0} ${x.*.y}", "depends_on": ["x.y.0"]}}}
#                                ^^ write this index in brackets: `[0]`"#,
    )
    .has_no_fix();
}
