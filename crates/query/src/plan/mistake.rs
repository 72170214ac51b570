//! A guest's finding in a plan, and how it leads up to the root.

use diagnostic::Finding;
use hcl::Span;
use rlint_sdk::plan as sdk;
use terraform::eval::{Blame, Evaluator};

use super::PlanRule;
use super::copy::Place;

/// A guest's finding, with the places that it names.
#[derive(Clone)]
pub(super) struct Mistake<'a> {
    pub rule: PlanRule,
    message: String,
    key: String,
    pub place: Place<'a>,
    causes: Vec<Place<'a>>,
    made_of: Vec<Place<'a>>,
    pub earlier: Option<Place<'a>>,
}

/// What makes two findings one mistake: the rule, the key, and both ends of their trails.
pub(super) type Identity<'a> = (String, String, [(&'a str, Span); 2]);

impl PartialEq for Mistake<'_> {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule.info.name, &self.message, &self.key)
            == (&other.rule.info.name, &other.message, &other.key)
            && self.places().eq(other.places())
    }
}

impl<'a> Mistake<'a> {
    pub(super) fn new(
        rule: PlanRule,
        finding: sdk::Finding,
        places: &[Place<'a>],
    ) -> Result<Self, String> {
        let find = |sdk::Place(number)| {
            let place = places.get(number as usize).cloned();
            place.ok_or_else(|| format!("there is no place number {number}"))
        };
        Ok(Self {
            rule,
            place: find(finding.place)?,
            causes: finding.causes.into_iter().map(find).collect::<Result<_, _>>()?,
            made_of: finding.made_of.into_iter().map(find).collect::<Result<_, _>>()?,
            earlier: finding.earlier.map(find).transpose()?,
            message: finding.message,
            key: finding.key,
        })
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Place<'a>> {
        [&self.place].into_iter().chain(&self.causes).chain(&self.made_of).chain(&self.earlier)
    }

    /// This mistake of `callee`, which the root calls, as its `twin` has it.
    pub(super) fn moved(&self, callee: &Evaluator<'a>, twin: &Evaluator<'a>) -> Self {
        let (from, to) = (callee.address_prefix(), twin.address_prefix());
        let moved = |place: &Place<'a>| {
            let is_within = place.outermost_call() == from;
            let scope = if is_within { place.scope.moved_to(twin) } else { place.scope.clone() };
            Place { scope, ..*place }
        };
        Self {
            rule: self.rule.clone(),
            message: self.message.replace(from, to),
            key: self.key.replace(from, to),
            place: moved(&self.place),
            causes: self.causes.iter().map(moved).collect(),
            made_of: self.made_of.iter().map(moved).collect(),
            earlier: self.earlier.as_ref().map(moved),
        }
    }

    /// The mistake as each module instance sees it, from its own up to `top`.
    pub(super) fn blames(&self, top: &Evaluator<'a>) -> Vec<(Evaluator<'a>, Blame<'a>)> {
        let Place { scope, location, expr, .. } = &self.place;
        let by_value = lifted(scope, Blame::new(scope, *location, *expr), top);
        let is_traced = |(_, blame): &(_, Blame)| {
            blame.variables().next().is_some()
                || (blame.trail.len() > 1 && blame.through_arguments().is_some())
        };
        if self.causes.is_empty() || (expr.is_some() && by_value.last().is_some_and(is_traced)) {
            return by_value;
        }
        let is_beside = |cause: &&Place| cause.scope.address_prefix() == scope.address_prefix();
        let causes = self.causes.iter().filter(is_beside).filter_map(|cause| cause.expr);
        lifted(scope, Blame::new(scope, *location, expr.iter().copied().chain(causes)), top)
    }

    pub(super) fn identity(&self, blame: &Blame<'a>) -> Identity<'a> {
        let ends = [blame.trail[0], self.place.location].map(|at| (at.file.name(), at.span));
        (self.rule.info.name.to_string(), self.key.clone(), ends)
    }

    pub(super) fn finding(&self, blame: &Blame<'a>) -> Finding<'a> {
        let is_lifted = blame.trail.len() > 1;
        let message = if is_lifted {
            &format!("in {}, {}", self.place.location.file.name(), self.message)
        } else {
            &self.message
        };
        let mut finding = Finding::new(&self.rule.info, blame.trail[0].into(), message);
        finding.is_secret = blame.is_secret;
        if is_lifted || !self.made_of.is_empty() {
            let parts = self.made_of.iter().map(|part| part.location);
            finding.passed_through(&Vec::from_iter(parts.chain(blame.trail.iter().copied())));
        }
        finding
    }
}

fn lifted<'a>(
    scope: &Evaluator<'a>,
    mut blame: Blame<'a>,
    top: &Evaluator<'a>,
) -> Vec<(Evaluator<'a>, Blame<'a>)> {
    let (mut levels, mut module) = (Vec::new(), scope);
    while let Some((caller, _)) = module.caller()
        && module.address_prefix() != top.address_prefix()
    {
        let above = blame.lifted(module);
        levels.push((module.clone(), std::mem::replace(&mut blame, above)));
        module = caller;
    }
    levels.push((module.clone(), blame));
    levels
}
