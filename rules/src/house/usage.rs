//! Finds where a rule only picks arguments from a block, so that no others need a value.
//!
//! `self.tags` needs one argument, while `keys(self)` needs them all. Whatever is not understood
//! here needs them all.

use hcl::{BinaryOp, Expr, ExprKind, File};
use rustc_hash::FxHashSet;

/// By the index of each expression of a file.
pub(super) struct Usage(Vec<Picked>);

/// Whether arguments are only picked from a value.
#[derive(Clone, Copy, Default)]
struct Picked {
    if_block: bool,
    if_list_of_blocks: bool,
}

impl Picked {
    const ALWAYS: Self = Self::both(true);

    const fn both(is_picked: bool) -> Self {
        Self { if_block: is_picked, if_list_of_blocks: is_picked }
    }

    fn block(if_block: bool) -> Self {
        Self { if_block, if_list_of_blocks: false }
    }

    fn list(if_list_of_blocks: bool) -> Self {
        Self { if_block: false, if_list_of_blocks }
    }
}

impl Usage {
    pub(super) fn of(file: &File) -> Self {
        let mut usage = Self(vec![Picked::default(); file.expressions().count()]);
        let mut used_whole = FxHashSet::default();
        // Backwards, an expression comes before its parts, and a loop's body before its collection.
        for expr in file.expressions().rev() {
            let Some(outer) = expr.parent() else {
                used_whole.clear();
                continue;
            };
            let picked = usage.within(expr, outer, &used_whole);
            usage.0[expr.index() as usize] = picked;
            used_whole.extend(expr.as_variable().filter(|_| !picked.if_block));
        }
        usage
    }

    pub(super) fn needs_whole_block(&self, expr: Expr) -> bool {
        !self.get(expr).if_block
    }

    pub(super) fn needs_whole_elements(&self, expr: Expr) -> bool {
        !self.get(expr).if_list_of_blocks
    }

    fn get(&self, expr: Expr) -> Picked {
        self.0[expr.index() as usize]
    }

    fn within(&self, expr: Expr, outer: Expr, used_whole: &FxHashSet<&str>) -> Picked {
        let result = self.get(outer);
        let is_null = |side: Expr| matches!(side.kind(), ExprKind::Null);
        match outer.kind() {
            ExprKind::Parens(_) | ExprKind::Wrapped(_) | ExprKind::Conditional { .. } => result,
            ExprKind::GetAttr { .. } => Picked::ALWAYS,
            ExprKind::Index { .. } => Picked { if_block: true, if_list_of_blocks: result.if_block },
            ExprKind::Splat { each, .. } if each == expr => Picked::block(result.if_list_of_blocks),
            ExprKind::Splat { each, .. } => {
                let item = each.descendants().find(|it| matches!(it.kind(), ExprKind::SplatItem));
                Picked::both(item.is_some_and(|item| self.get(item).if_block))
            }
            ExprKind::For(looped) if looped.collection() == expr => {
                Picked::list(!used_whole.contains(looped.value_name()))
            }
            ExprKind::For(looped) if looped.key().is_none() => {
                Picked::block(result.if_list_of_blocks)
            }
            ExprKind::Binary { op: BinaryOp::Eq | BinaryOp::NotEq, lhs, rhs } => {
                Picked::both(is_null(lhs) || is_null(rhs))
            }
            ExprKind::Call(call) if !call.expands => match call.name {
                "block_of" | "can" => Picked::ALWAYS,
                "length" => Picked::list(true),
                "one" => Picked::list(result.if_block),
                "concat" => Picked::list(result.if_list_of_blocks),
                "try" | "coalesce" => result,
                _ => Picked::default(),
            },
            _ => Picked::default(),
        }
    }
}
