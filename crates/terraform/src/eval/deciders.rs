//! Which of a module's variables decide a value in a plan.

use hcl::{Attribute, Expr, ExprKind, Location};
use rustc_hash::FxHashSet;

use super::Evaluator;
use super::trace::{FREE_STEPS, STEP_COST};
use crate::semantic::{Referent, attribute_name, step_after};
use crate::{Address, Block, Nested, Reference, references};

impl<'a> Evaluator<'a> {
    /// The variables that `expr` reads, also through locals, loops, instances, resources and calls.
    pub(super) fn deciding_variables(&self, expr: Expr<'a>) -> Vec<&'a str> {
        let mut names = Vec::new();
        let (mut pending, mut seen) = (vec![expr], FxHashSet::default());
        while let Some(expr) = pending.pop() {
            if !self.meter().spend(expr.source().len() + STEP_COST) && seen.len() > FREE_STEPS {
                break;
            }
            // `references` gives the last first.
            let mut read = Vec::from_iter(references(expr.descendants()));
            while let Some(reference) = read.pop() {
                let sources = match (collection_behind(reference), reference.referent()) {
                    (Some(collection), _) => vec![collection],
                    (None, Referent::Declaration(Address::Variable(name), _)) => {
                        if self.module().variable(name).is_some() && !names.contains(&name) {
                            names.push(name);
                        }
                        continue;
                    }
                    (None, Referent::Declaration(Address::Local(name), _)) => {
                        Vec::from_iter(self.part_of_local(name, reference))
                    }
                    (None, Referent::Declaration(address, named)) => (address
                        .find_block(self.module()))
                    .map_or_else(Vec::new, |block| arguments_behind(block, named)),
                    (None, Referent::Instance) => (self.block_around(expr.location()))
                        .map_or_else(Vec::new, |it| arguments_behind(it, reference.root_expr())),
                    _ => continue,
                };
                pending.extend(sources.into_iter().filter(|source| seen.insert(*source)));
            }
        }
        names
    }

    pub(super) fn block_around(&self, at: Location<'a>) -> Option<&'a Block<'a>> {
        Address::around(at)?.find_block(self.module())
    }
}

/// What the loop or `dynamic` block that binds the reference's first word goes through.
fn collection_behind<'a>(reference: Reference<'a>) -> Option<Expr<'a>> {
    let (word, at) = (reference.root, reference.root_expr());
    if matches!(word, "var" | "local" | "module" | "data") {
        return None;
    }
    let mut around = std::iter::successors(at.parent(), |inner| inner.parent());
    let of_loop = around.find_map(|outer| match outer.kind() {
        ExprKind::For(looped) | ExprKind::TemplateFor(looped) => {
            let binds = looped.value_name() == word || looped.key_name() == Some(word);
            (binds && looped.scope().contains(at.span())).then(|| looped.collection())
        }
        _ => None,
    });
    let inner = |body: hcl::Body<'a>| body.block_at(at.span().start);
    let blocks = std::iter::successors(inner(at.file().body()), |block| inner(block.body()));
    let dynamic = blocks.map(|block| Nested(block.into())).filter(|it| it.iterator() == word);
    of_loop.or_else(|| dynamic.filter_map(|nested| nested.collection()).last())
}

/// The arguments of `block` that decide what is read after `named`.
fn arguments_behind<'a>(block: &Block<'a>, named: Expr<'a>) -> Vec<Expr<'a>> {
    let repetition = block.attribute("count").or_else(|| block.attribute("for_each"));
    let mut arguments = Vec::from_iter(repetition);
    if matches!(named.as_variable(), Some("count" | "each")) {
        // Nothing else in the block decides those.
    } else if block.kind() == "module" {
        arguments.extend(block.inputs().into_values());
    } else {
        let steps = std::iter::successors(step_after(named), |step| match step.kind() {
            ExprKind::Splat { each, .. } => each.descendants().next()?.next_step(),
            _ => step_after(*step),
        });
        let read = steps.take(2).find_map(attribute_name);
        arguments.extend(read.and_then(|name| block.attribute(name)));
    }
    arguments.into_iter().map(Attribute::value).collect()
}
