//! The expressions that fail for any input, which two rules share out.

use hcl::{Expr, ExprKind, Location};
use terraform::eval::{AnyInput, Error};
use terraform::semantic::{Argument, Mention, Role};
use terraform::value::ErrorKind;

/// The failure within `argument` itself, unless another mistake explains it.
pub(crate) fn own<'s, 'a>(
    model: &'s AnyInput<'a>,
    argument: &Argument<'a>,
) -> Option<(Location<'a>, &'s Error)> {
    let expr = argument.attribute.value();
    if argument.role != Role::Value
        || cannot_fail(expr, argument)
        || model.may_not_run(&argument.site)
    {
        return None;
    }
    let error = model.outcome(argument).as_ref().err()?;
    let counts = error.file == expr.file().name()
        && expr.span().contains(error.span)
        && !matches!(error.kind, ErrorKind::Reference | ErrorKind::Cycle | ErrorKind::Limit)
        && argument.mentions().iter().all(Mention::is_declared);
    counts.then(|| (expr.file().at(error.span), error))
}

/// Whether `expr` only collects literals, whole variables and locals, and attributes of
/// resources, as most arguments do.
fn cannot_fail(expr: Expr, argument: &Argument) -> bool {
    expr.descendants().all(|part| match part.kind() {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
        ExprKind::Tuple(_) => true,
        ExprKind::GetAttr { base, .. } => {
            matches!(base.kind(), ExprKind::Variable(_) | ExprKind::GetAttr { .. })
        }
        ExprKind::Object(items) => items.iter().all(|item| item.key.as_str().is_some()),
        ExprKind::Variable(root) => {
            let is_typed = matches!(root, "var" | "local" | "path" | "terraform" | "tofu");
            let has_more_steps = || part.next_step().and_then(Expr::next_step).is_some();
            !(argument.site.binds(root) || is_typed && has_more_steps())
        }
        _ => false,
    })
}
