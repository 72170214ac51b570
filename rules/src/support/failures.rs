//! The expressions that fail for any input, which two rules share out.

use hcl::{Expr, ExprKind, Location};
use terraform::eval::{AnyInput, Error};
use terraform::semantic::{Argument, Mention, Referent, Role};
use terraform::value::ErrorKind;
use terraform::{Address, Reference};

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
pub(crate) fn cannot_fail(expr: Expr, argument: &Argument) -> bool {
    expr.descendants().all(|part| match part.kind() {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
        ExprKind::Tuple(_) => true,
        ExprKind::GetAttr { base, .. } => {
            matches!(base.kind(), ExprKind::Variable(_) | ExprKind::GetAttr { .. })
        }
        ExprKind::Object(items) => items.iter().all(|item| item.key.as_str().is_some()),
        ExprKind::Variable(root) => {
            let last_safe = match Reference::starting_at(part).map(Reference::referent) {
                Some(Referent::Declaration(Address::Variable(_) | Address::Local(_), named)) => {
                    Some(named)
                }
                Some(Referent::Declaration(_, named)) => named.next_step(),
                _ => part.next_step(),
            };
            !argument.site.binds(root) && last_safe.and_then(Expr::next_step).is_none()
        }
        _ => false,
    })
}
