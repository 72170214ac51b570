//! Brings each mistake in a plan up to the place in the root that causes it, and keeps it once.

use std::collections::BTreeMap;
use std::ptr;

use diagnostic::{Finding, Label, Occurrences, Quota, Screen};
use hcl::Location;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::Module;
use terraform::eval::{Blame, Evaluator, Mode};

use super::copy::Place;
use super::mistake::{Identity, Mistake};

/// Runs the plugin on a module instance and all that is beneath it.
pub(super) type Run<'r, 'a> = &'r mut dyn FnMut(&Evaluator<'a>) -> Vec<Mistake<'a>>;

struct Kept<'a> {
    finding: Finding<'a>,
    occurrences: Occurrences<'a>,
    earlier: Option<Location<'a>>,
}

pub(super) struct Placer<'a> {
    screen: &'a dyn Screen,
    quotas: BTreeMap<String, Quota<'a>>,
    kept: Vec<Kept<'a>>,
    positions: FxHashMap<Identity<'a>, usize>,
    /// The mistakes that each module has for any input.
    own: FxHashMap<*const Module, FxHashSet<Identity<'a>>>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(screen: &'a dyn Screen) -> Self {
        let (quotas, kept, positions, own) = Default::default();
        Self { screen, quotas, kept, positions, own }
    }

    pub(super) fn add_plan(&mut self, plan: &Evaluator<'a>, run: Run<'_, 'a>) {
        for mistake in run(plan) {
            let mut levels = mistake.blames(plan);
            let Some((_, in_root)) = levels.pop() else { continue };
            // A called module's own mistake is reported when that module is checked itself.
            if levels.iter().any(|(module, blame)| self.is_own(module, &mistake, blame, run)) {
                continue;
            }
            let may_not_happen = mistake.rule.finds_failures && mistake.place.may_be_absent;
            if !plan.module().is_generated(in_root.trail[0].file)
                && (!may_not_happen || self.is_own(plan, &mistake, &in_root, run))
            {
                self.keep(plan, &mistake, &in_root);
            }
        }
    }

    /// Whether `module` has the mistake whatever its inputs are.
    fn is_own(
        &mut self,
        module: &Evaluator<'a>,
        mistake: &Mistake<'a>,
        blame: &Blame<'a>,
        run: Run<'_, 'a>,
    ) -> bool {
        let own = self.own.entry(ptr::from_ref(module.module())).or_insert_with(|| {
            let alone = module.alone(Mode::Plan);
            let identity = |it: &Mistake<'a>| Some(it.identity(&it.blames(&alone).pop()?.1));
            run(&alone).iter().filter_map(identity).collect()
        });
        own.contains(&mistake.identity(blame))
    }

    fn keep(&mut self, plan: &Evaluator<'a>, mistake: &Mistake<'a>, blame: &Blame<'a>) {
        let identity = mistake.identity(blame);
        let position = self.positions.get(&identity).copied().unwrap_or(self.kept.len());
        if position == self.kept.len() {
            let quota = self.quotas.entry(identity.0.clone());
            let quota = quota.or_insert_with(|| Quota::new(self.screen));
            if !quota.takes(&mistake.rule.info, blame.trail[0].into()) {
                return;
            }
            let earlier =
                mistake.earlier.as_ref().map(|Place { scope, location, expr, .. }| {
                    Blame::new(scope, *location, *expr).in_root(scope).trail[0]
                });
            let earlier =
                earlier.filter(|&at| at != blame.trail[0] && !plan.module().is_generated(at.file));
            let (finding, occurrences) = (mistake.finding(blame), Occurrences::default());
            self.kept.push(Kept { finding, occurrences, earlier });
            self.positions.insert(identity, position);
        }
        self.kept[position].occurrences.add(plan, blame);
    }

    /// The findings, and the names of the rules that exceeded their quota.
    pub(super) fn finish(self, plans: &[Evaluator]) -> (Vec<Finding<'a>>, Vec<String>) {
        let findings = self.kept.into_iter().map(|Kept { mut finding, occurrences, earlier }| {
            occurrences.describe(&mut finding, plans);
            let earlier = earlier.map(|at| Label::Earlier(at.into()));
            finding.labels = finding.labels.into_iter().chain(earlier).collect();
            finding
        });
        let stopped = self.quotas.into_iter().filter(|(_, quota)| quota.is_exceeded());
        (findings.collect(), stopped.map(|(name, _)| name).collect())
    }
}
