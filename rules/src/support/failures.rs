//! The expressions that fail for any input, which two rules share out.

use hcl::{Expr, ExprKind, Location};
use terraform::Module;
use terraform::eval::Error;
use terraform::value::ErrorKind;
use terraform::version::{Constraint, Constraints, Operator, Version};

use super::arguments::{Argument, Role};
use super::mentions::Mention;

/// Whether `required_version` allows only releases before 1.0, which had other functions and
/// conversions.
pub fn is_for_old_releases(module: &Module) -> bool {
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
pub fn own<'s, 'a>(argument: &'s Argument<'a>) -> Option<(Location<'a>, &'s Error)> {
    let expr = argument.attribute.value();
    if argument.role != Role::Value || cannot_fail(expr) {
        return None;
    }
    let error = argument.outcome().as_ref().err()?;
    let counts = error.file == expr.file().name()
        && expr.span().contains(error.span)
        && !matches!(
            error.kind,
            ErrorKind::Reference | ErrorKind::Cycle | ErrorKind::Limit
        )
        && argument.mentions().iter().all(Mention::is_declared)
        && !argument.site.may_not_run();
    counts.then(|| (expr.file().at(error.span), error))
}

/// Most arguments are like these.
fn cannot_fail(expr: Expr) -> bool {
    match expr.kind() {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
        ExprKind::GetAttr { base, .. } => matches!(base.as_variable(), Some("var" | "local")),
        _ => false,
    }
}
