//! From an expression in a called module back to the root's arguments that feed it.

use hcl::{Expr, ExprKind, Location};
use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::{Address, Reference, references};

/// What following one local costs, besides its text.
pub(super) const STEP_COST: usize = 128;
/// How many locals are still followed once the configuration's budget is spent.
pub(super) const FREE_STEPS: usize = 16;

impl<'a> Evaluator<'a> {
    /// One trail for each argument of the root's call that `expr` reads, directly or through
    /// locals: that argument's value, the value of each argument in between, and `expr`.
    ///
    /// With no trail, the value is the module's own business. In the root, the trail is `expr`.
    pub fn trace(&self, expr: Expr<'a>) -> Vec<Vec<Location<'a>>> {
        let mut trails = vec![(expr, vec![expr.location()])];
        for module in self.lineage() {
            let Some((_, call)) = module.caller() else {
                break;
            };
            let mut seen = FxHashSet::default();
            for (expr, trail) in std::mem::take(&mut trails) {
                let arguments =
                    module.variables_read(expr).into_iter().filter_map(|name| call.input(name));
                let arguments = arguments
                    .map(hcl::Attribute::value)
                    .filter(|value| seen.insert((value.file().name(), value.span())));
                trails.extend(
                    arguments.map(|value| (value, [&[value.location()], &trail[..]].concat())),
                );
            }
        }
        trails.sort_by_key(|(argument, _)| argument.span());
        trails.into_iter().map(|(_, trail)| trail).collect()
    }

    fn variables_read(&self, expr: Expr<'a>) -> Vec<&'a str> {
        let mut names = Vec::new();
        let (mut pending, mut seen) = (vec![expr], FxHashSet::default());
        while let Some(expr) = pending.pop() {
            // Each of many findings may lead through the same long chain of locals.
            if !self.meter().spend(expr.source().len() + STEP_COST) && seen.len() > FREE_STEPS {
                break;
            }
            for reference in references(expr.descendants()) {
                match reference.address() {
                    Some(Address::Variable(name)) if self.module().variable(name).is_some() => {
                        names.push(name);
                    }
                    Some(Address::Local(name)) => {
                        let part = self.part_of_local(name, reference);
                        pending.extend(part.filter(|part| seen.insert(*part)));
                    }
                    _ => {}
                }
            }
        }
        names
    }

    /// The part of a local's definition that a reference such as `local.node.size` selects.
    /// What the other parts read has nothing to do with the value.
    pub(super) fn part_of_local(&self, name: &str, reference: Reference<'a>) -> Option<Expr<'a>> {
        let mut part = self.module().local(name)?.value();
        for step in reference.prefixes().skip(2) {
            let selected = match (part.without_parens().kind(), step.kind()) {
                (ExprKind::Object(items), ExprKind::GetAttr { name, .. }) => items.get(name),
                (ExprKind::Object(items), ExprKind::Index { key, .. }) => {
                    key.as_str().and_then(|key| items.get(key))
                }
                (ExprKind::Tuple(items), ExprKind::Index { key, .. }) => {
                    key.source().parse().ok().and_then(|index| items.get(index))
                }
                _ => None,
            };
            match selected {
                Some(selected) => part = selected,
                None => break,
            }
        }
        Some(part)
    }
}
