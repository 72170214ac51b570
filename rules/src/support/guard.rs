//! What around an expression keeps its failure from counting.

use std::iter;

use hcl::{BinaryOp, Expr, ExprKind};

/// Whether `expr` stands in an argument of `try` or `can`.
pub fn is_caught(expr: Expr) -> bool {
    iter::successors(expr.parent(), |outer| outer.parent()).any(catches)
}

/// Whether `expr` is a call of `try` or `can`.
pub fn catches(expr: Expr) -> bool {
    matches!(expr.kind(), ExprKind::Call(call)
        if matches!(call.name, "try" | "can" | "core::try" | "core::can"))
}

/// Whether `expr` stands in a branch, an operand of `&&` or `||`, or the body of a `for`.
pub fn may_not_run(expr: Expr) -> bool {
    let mut steps = iter::successors(Some(expr), |inner| inner.parent());
    steps.any(|inner| match inner.parent().map(Expr::kind) {
        Some(ExprKind::Conditional { condition, .. } | ExprKind::TemplateIf { condition, .. }) => {
            inner != condition
        }
        Some(ExprKind::Binary { op, .. }) => matches!(op, BinaryOp::And | BinaryOp::Or),
        Some(ExprKind::For(looped) | ExprKind::TemplateFor(looped)) => inner != looped.collection(),
        _ => false,
    })
}
