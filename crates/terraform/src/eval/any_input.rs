//! The values of a module's arguments for any input and any instance.

use std::cell::OnceCell;
use std::iter;

use super::{Evaluator, Result};
use crate::module::Nested;
use crate::semantic::{Argument, Model, Site};
use crate::value::Value;

/// A module's [`Model`] with values. Each is worked out on demand and once, for all who ask.
pub struct AnyInput<'a> {
    pub model: Model<'a>,
    root: Evaluator<'a>,
    /// By site.
    scopes: Vec<OnceCell<Evaluator<'a>>>,
    may_not_run: Vec<OnceCell<bool>>,
    /// By argument.
    outcomes: Vec<OnceCell<Result<Value>>>,
}

impl<'a> AnyInput<'a> {
    /// `root` is from [`Configuration::root_for_any_input`](super::Configuration::root_for_any_input).
    pub fn new(root: Evaluator<'a>) -> Self {
        let model = Model::of(root.module());
        Self {
            scopes: empty_cells(model.site_count),
            may_not_run: empty_cells(model.site_count),
            outcomes: empty_cells(model.arguments.len()),
            model,
            root,
        }
    }

    pub fn arguments(&self) -> &[Argument<'a>] {
        &self.model.arguments
    }

    /// Where the arguments of `site` are evaluated.
    pub fn scope(&self, site: &Site<'a>) -> &Evaluator<'a> {
        self.scopes[site.index].get_or_init(|| {
            let outer = site.outer.as_ref().map_or(&self.root, |outer| self.scope(outer));
            site.bindings.iter().fold(outer.clone(), |scope, &binding| scope.with_any(binding))
        })
    }

    pub fn outcome(&self, argument: &Argument<'a>) -> &Result<Value> {
        self.outcomes[argument.index].get_or_init(|| match argument.site.block {
            Some(_) => self.scope(&argument.site).evaluate(argument.attribute.value()),
            None => self.root.evaluate_local(argument.attribute),
        })
    }

    /// Whether `site` lies in a `dynamic` block that may generate nothing.
    pub fn may_not_run(&self, site: &Site<'a>) -> bool {
        let Some(outer) = &site.outer else {
            return false;
        };
        *self.may_not_run[site.index].get_or_init(|| {
            let may_be_empty = |nested: Nested| {
                nested.collection().is_some()
                    && matches!(self.scope(outer).count_of(&nested), None | Some(0))
            };
            self.may_not_run(outer) || outer.block.clone().map(Nested).is_some_and(may_be_empty)
        })
    }
}

fn empty_cells<T>(count: usize) -> Vec<OnceCell<T>> {
    iter::repeat_with(OnceCell::new).take(count).collect()
}
