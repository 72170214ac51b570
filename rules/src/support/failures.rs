//! The expressions that fail for any input, which two rules share out.

use hcl::{Expr, ExprKind, Location};
use terraform::Module;
use terraform::eval::{AnyInput, Error};
use terraform::semantic::{Argument, Mention, Role};
use terraform::value::ErrorKind;
use terraform::version::{Constraint, Constraints, Operator, Version};

/// Whether `required_version` allows only releases before 1.0, which had other functions and
/// conversions.
pub(crate) fn is_for_old_releases(module: &Module) -> bool {
    let ends_before = |constraint: &Constraint| {
        let major = constraint.version.numbers.first().copied().unwrap_or(0);
        let later = [[1, 0], [u64::MAX, 0]].map(Version::new);
        (major == 0 || constraint.operator == Operator::Less)
            && !later.iter().any(|release| constraint.allows(release))
    };
    (module.settings().required_versions.iter())
        .filter_map(|required| Constraints::parse(required.value().as_str()?))
        .any(|constraints| constraints.0.iter().any(ends_before))
}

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
