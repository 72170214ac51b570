//! The names that expressions refer to.

use hcl::{Expr, ExprKind, For};

/// A name that no enclosing `for` binds, with the steps after it, as in `data.aws_ami.base.id`.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    pub root: &'a str,
    root_expr: Expr<'a>,
}

impl<'a> Reference<'a> {
    /// The reference whose first word is `root_expr`, taking it that no `for` binds that word.
    pub fn starting_at(root_expr: Expr<'a>) -> Option<Self> {
        Some(Self { root: root_expr.as_variable()?, root_expr })
    }

    pub fn root_expr(self) -> Expr<'a> {
        self.root_expr
    }

    /// The root, then each longer prefix, as far as the steps are fixed names or indexes.
    pub fn prefixes(self) -> impl Iterator<Item = Expr<'a>> {
        std::iter::successors(Some(self.root_expr), |expr| {
            expr.next_step().filter(|step| match step.kind() {
                ExprKind::Index { key, .. } => {
                    matches!(key.kind(), ExprKind::String(_) | ExprKind::Number(_))
                }
                _ => true,
            })
        })
    }

    /// The names after the root, up to the first step that is not one.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.prefixes().skip(1).map_while(|step| match step.kind() {
            ExprKind::GetAttr { name, .. } => Some(name),
            ExprKind::Index { key, .. } => key.as_str(),
            _ => None,
        })
    }

    /// The first of those, for a root that is an object, such as Terragrunt's `local`.
    pub fn name(self) -> Option<&'a str> {
        self.names().next()
    }

    /// The whole reference.
    pub fn expr(self) -> Expr<'a> {
        self.prefixes().last().unwrap_or(self.root_expr)
    }
}

/// The references in the `expressions` of a file or body, or the `descendants` of an expression,
/// last first. The iterator of a `dynamic` block counts as one.
pub fn references<'a>(
    expressions: impl DoubleEndedIterator<Item = Expr<'a>>,
) -> impl Iterator<Item = Reference<'a>> {
    // Backwards, a loop comes before everything inside it.
    let mut loops: Vec<For<'a>> = Vec::new();
    expressions.rev().filter_map(move |expr| match expr.kind() {
        ExprKind::For(entered) | ExprKind::TemplateFor(entered) => {
            leave_loops(&mut loops, expr);
            loops.push(entered);
            None
        }
        ExprKind::Variable(root) => {
            leave_loops(&mut loops, expr);
            let is_bound =
                loops.iter().any(|open| open.value_name() == root || open.key_name() == Some(root));
            (!is_bound).then_some(Reference { root, root_expr: expr })
        }
        _ => None,
    })
}

fn leave_loops(loops: &mut Vec<For>, at: Expr) {
    while loops.pop_if(|open| !open.scope().contains(at.span())).is_some() {}
}

/// The `name` of `base.name`.
pub fn attribute_name(step: Expr<'_>) -> Option<&str> {
    match step.kind() {
        ExprKind::GetAttr { name, .. } => Some(name),
        _ => None,
    }
}

/// The attribute access, index or splat that is applied to `expr`, whatever its key.
pub fn step_after(expr: Expr<'_>) -> Option<Expr<'_>> {
    expr.next_step().or_else(|| {
        expr.parent().filter(|step| match step.kind() {
            ExprKind::Index { base, .. } | ExprKind::Splat { source: base, .. } => base == expr,
            _ => false,
        })
    })
}

/// What a chain of attributes and indexes starts from.
pub fn root_of(mut expr: Expr<'_>) -> Expr<'_> {
    while let ExprKind::GetAttr { base, .. } | ExprKind::Index { base, .. } = expr.kind() {
        expr = base;
    }
    expr
}

/// Whether `key` picks an instance of a resource or call. Another may name an attribute or output.
pub fn is_instance_key(key: Expr, is_call: bool) -> bool {
    match key.kind() {
        ExprKind::Number(_) => true,
        ExprKind::String(_) => !is_call,
        _ => key.source() == "count.index",
    }
}
