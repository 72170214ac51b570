//! The host's side of one plugin's check of one plan.

use std::cell::OnceCell;
use std::iter;

use diagnostic::Subject;
use rlint_sdk::plan::{Instance, Standing, Surroundings};
use rlint_sdk::protocol::{Outcome, Question};
use rlint_sdk::{Host, Query};
use terraform::Kind;
use terraform::eval::Evaluator;
use terraform::value::Value;

use super::copy::{Copier, Place};
use super::rows::Rows;
use super::tree::Tree;
use super::wanted::Patterns;
use super::{sameness, values};
use crate::patterns;
use crate::session::{MAX_BLOCKS, World, encode};

pub(super) struct Session<'s, 'a> {
    subject: &'s Subject<'a>,
    top: &'s Evaluator<'a>,
    world: World<'s>,
    tree: OnceCell<Tree<'a>>,
    /// Set if long rows of equal calls may be shortened.
    rows: Option<&'s mut Rows<'a>>,
    /// By their numbers.
    pub places: Vec<Place<'a>>,
    /// The weight of the values that the guest was given.
    sent: usize,
}

impl Host for Session<'_, '_> {
    fn ask(&mut self, question: &[u8]) -> Vec<u8> {
        let refuse = |reason| encode(Outcome::<()>::Err(reason));
        match serde_json::from_slice(question) {
            Ok(Question::Instances { queries }) => encode(self.instances(&queries)),
            Ok(Question::Surroundings {}) => encode(Ok(self.surroundings())),
            Ok(Question::Matches { pattern, text }) => encode(patterns::matches(&pattern, &text)),
            Ok(Question::Today {}) => encode(Ok(self.world.date())),
            Ok(_) => refuse("this question is not answered in the check of a plan".into()),
            Err(error) => refuse(format!("unsupported question: {error}")),
        }
    }
}

impl<'s, 'a> Session<'s, 'a> {
    pub(super) fn new(
        subject: &'s Subject<'a>,
        top: &'s Evaluator<'a>,
        world: World<'s>,
        rows: Option<&'s mut Rows<'a>>,
    ) -> Self {
        Self { subject, top, world, tree: OnceCell::new(), rows, places: Vec::new(), sent: 0 }
    }

    fn instances(&mut self, queries: &[Query]) -> Outcome<Vec<Instance>> {
        let tree = self.tree.get_or_init(|| Tree::beneath(self.top, self.rows.take()));
        let (patterns, mut copies) = (Patterns::of(queries), Vec::new());
        let by_type = Vec::from_iter(iter::repeat_with(OnceCell::new).take(tree.type_count()));
        for site in &tree.sites {
            let block = site.block;
            let Some(wanted) = by_type[site.type_number].get_or_init(|| patterns.wanted_of(block))
            else {
                continue;
            };
            let instances = site.instances();
            if instances.scopes.is_empty() {
                continue;
            }
            let is_provider = block.kind() == "provider";
            let provider = if is_provider {
                Some(sameness::provider_address(&site.module, block))
            } else {
                block.provider().and_then(|it| sameness::provider_used(&site.module, it))
            };
            let provider = provider.unwrap_or_default();
            let is_imported = block.kind() == "resource" && site.module.imports(block);
            for scope in &instances.scopes {
                let (places, sent, top) = (&mut self.places, &mut self.sent, self.top);
                let may_be_absent = instances.may_be_absent;
                let mut copy = Instance::default();
                copy.body = Copier { places, sent, top, block, may_be_absent }.copy(wanted, scope);
                copy.address =
                    if is_provider { provider.clone() } else { scope.address(block).to_string() };
                copy.type_name = block.type_name().into();
                copy.provider.clone_from(&provider);
                (copy.may_be_absent, copy.is_imported) = (may_be_absent, is_imported);
                copies.push(copy);
            }
            if copies.len() > MAX_BLOCKS || self.places.len() > 8 * MAX_BLOCKS {
                return Err(format!("the answer is over the limit of {MAX_BLOCKS} blocks"));
            }
        }
        Ok(copies)
    }

    fn surroundings(&mut self) -> Surroundings {
        let tree = self.tree.get_or_init(|| Tree::beneath(self.top, self.rows.take()));
        let mut answer = Surroundings::default();
        answer.standing = self.standing();
        answer.has_unseen_modules = !tree.unseen_calls.is_empty();
        answer.is_cut_short = tree.is_cut_short();
        answer.in_unseen_modules = sources(tree.unseen_calls.iter().flat_map(|(scope, call)| {
            call.inputs().into_values().map(|input| scope.value(input.value()))
        }));
        let outputs = self.top.module().blocks(Kind::Output).iter();
        answer.in_outputs = sources(outputs.map(|output| self.top.output_value(output.name())));
        answer
    }

    fn standing(&self) -> Standing {
        let Subject { surroundings, written, .. } = self.subject;
        let is_in_unit = self.top.configuration().options().passed.is_some();
        if !self.top.is_root() {
            Standing::Called
        } else if is_in_unit || self.subject.is_root() {
            Standing::Root
        } else if surroundings.callers(written.module().folder()).is_empty() {
            Standing::Alone
        } else {
            Standing::Called
        }
    }
}

fn sources(values: impl Iterator<Item = Value>) -> Vec<String> {
    let mut addresses = Vec::new();
    values.for_each(|value| values::add_sources(&value, &mut addresses));
    addresses.sort();
    addresses.dedup();
    addresses
}
