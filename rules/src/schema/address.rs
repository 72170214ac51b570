//! Reads the addresses of resources in expressions.

use hcl::{Expr, ExprKind};

/// The keyword, type and name that the reference at `root` starts with, and the expression that
/// ends with the name.
pub fn starting_at(root: Expr<'_>) -> Option<([&str; 3], Expr<'_>)> {
    let (keyword, type_name, typed) = match root.as_variable()? {
        "var" | "local" | "each" | "count" | "module" | "path" => return None,
        keyword @ ("data" | "ephemeral" | "resource") => {
            let (type_name, typed) = attribute_after(root)?;
            (keyword, type_name, typed)
        }
        type_name => ("resource", type_name, root),
    };
    let (name, named) = attribute_after(typed)?;
    Some(([keyword, type_name, name], named))
}

/// The address and the attribute in `TYPE.NAME.attribute` or `data.TYPE.NAME[key].attribute`.
pub fn plain_attribute(expr: Expr<'_>) -> Option<([&str; 3], &str)> {
    let (base, attribute) = match expr.kind() {
        ExprKind::Wrapped(inner) | ExprKind::Parens(inner) => return plain_attribute(inner),
        ExprKind::GetAttr { base, name } => (base, name),
        _ => return None,
    };
    let (address, named) = starting_at(root_of(base))?;
    let is_instance = matches!(base.kind(), ExprKind::Index { base, .. } if base == named);
    (base == named || is_instance).then_some((address, attribute))
}

/// What a chain of attributes and indexes starts from.
pub fn root_of(mut expr: Expr<'_>) -> Expr<'_> {
    while let ExprKind::GetAttr { base, .. } | ExprKind::Index { base, .. } = expr.kind() {
        expr = base;
    }
    expr
}

fn attribute_after(expr: Expr<'_>) -> Option<(&str, Expr<'_>)> {
    let step = expr.next_step()?;
    match step.kind() {
        ExprKind::GetAttr { name, .. } => Some((name, step)),
        _ => None,
    }
}
