//! What around an expression keeps its failure from counting.

use std::iter;

use hcl::{BinaryOp, Expr, ExprKind};

/// Whether `expr` stands in an argument of `try` or `can`.
pub fn is_caught(expr: Expr) -> bool {
    is_within(expr, |outer, _| catches(outer))
}

/// Whether `expr` is a call of `try` or `can`.
pub fn catches(expr: Expr) -> bool {
    matches!(expr.kind(), ExprKind::Call(call)
        if matches!(call.name, "try" | "can" | "core::try" | "core::can"))
}

/// Whether `expr` stands in a branch, an operand of `&&` or `||`, or the body of a `for`.
pub fn may_not_run(expr: Expr) -> bool {
    is_within(expr, |outer, inner| match outer.kind() {
        ExprKind::Conditional { condition, .. } | ExprKind::TemplateIf { condition, .. } => {
            inner != condition
        }
        ExprKind::Binary { op, .. } => matches!(op, BinaryOp::And | BinaryOp::Or),
        ExprKind::For(looped) | ExprKind::TemplateFor(looped) => inner != looped.collection(),
        _ => false,
    })
}

/// Whether `expr` is part of the type in `convert(value, type)`.
pub fn is_in_type(expr: Expr) -> bool {
    is_within(expr, |outer, inner| {
        matches!(outer.kind(), ExprKind::Call(call)
            if matches!(call.name, "convert" | "core::convert")
                && call.arguments.get(1) == Some(inner))
    })
}

/// Whether `guards` holds for an expression around `expr` and its part that leads there.
/// A chain such as `a + b + c` can be of any length, so what lies very deep counts as guarded.
fn is_within<'a>(expr: Expr<'a>, guards: impl Fn(Expr<'a>, Expr<'a>) -> bool) -> bool {
    const MAX_DEPTH: usize = 256;
    let mut steps = iter::successors(Some(expr), |inner| inner.parent()).enumerate();
    steps.any(|(depth, inner)| {
        depth == MAX_DEPTH || inner.parent().is_some_and(|outer| guards(outer, inner))
    })
}
