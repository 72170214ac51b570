//! The parts of a file that can mean something else for each unit.
//!
//! Every unit of a repository may read one large file, and must not have to search it again.

use hcl::{Expr, ExprKind, File};
use rustc_hash::FxHashMap;
use terraform::{Reference, references};

use crate::FileScope;
use crate::functions::{FIND, READ};

/// It holds the [indexes](Expr::index) of expressions.
pub(crate) struct Outline {
    /// The first definition of each.
    pub locals: FxHashMap<Box<str>, u32>,
    searches: Vec<u32>,
    outer_references: Vec<u32>,
    steps: Vec<u32>,
}

impl Outline {
    pub(crate) fn of(file: &File) -> &Self {
        file.derived(Self::new)
    }

    fn new(file: &File) -> Self {
        let mut locals = FxHashMap::default();
        for local in file.body().blocks_named("locals").flat_map(|it| it.body().attributes()) {
            locals.entry(local.name().into()).or_insert(local.value().index());
        }
        let is_outer = |it: &Reference| {
            it.root != "local" || it.name().is_none_or(|name| !locals.contains_key(name))
        };
        let outer: Vec<_> = references(file.expressions()).filter(is_outer).collect();
        let calls =
            |expr: &Expr, name| matches!(expr.kind(), ExprKind::Call(it) if it.name == name);
        let searches: Vec<_> =
            file.expressions().filter(|it| calls(it, FIND) || calls(it, READ)).collect();
        let mut steps = Vec::new();
        if searches.iter().any(|it| calls(it, READ)) || outer.iter().any(|it| it.root == "include")
        {
            let is_step =
                |it: &Expr| matches!(it.kind(), ExprKind::GetAttr { .. } | ExprKind::Index { .. });
            steps.extend(file.expressions().filter(is_step).map(Expr::index));
        }
        Self {
            searches: searches.into_iter().map(Expr::index).collect(),
            outer_references: outer.iter().map(|it| it.root_expr().index()).collect(),
            steps,
            locals,
        }
    }
}

impl<'u> FileScope<'u> {
    /// Its calls that find or read a file.
    pub fn searches(self) -> impl Iterator<Item = Expr<'u>> {
        self.listed(&Outline::of(self.file()).searches)
    }

    /// Its references to anything but its own locals, last first.
    pub fn outer_references(self) -> impl Iterator<Item = Reference<'u>> {
        self.listed(&Outline::of(self.file()).outer_references).filter_map(Reference::starting_at)
    }

    /// Its attribute accesses and indexes, if it has any value of another file to apply them to.
    pub fn steps_into_others(self) -> impl Iterator<Item = Expr<'u>> {
        self.listed(&Outline::of(self.file()).steps)
    }

    fn listed(self, indexes: &'u [u32]) -> impl Iterator<Item = Expr<'u>> {
        indexes.iter().map(move |&index| self.file().expression_at(index))
    }
}
