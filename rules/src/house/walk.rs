//! Runs rules on every instance in a module's plans, and brings each fault up to the root.

use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use diagnostic::{Occurrences, Subject};
use hcl::{File, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::{Evaluator, Key};
use terraform::{Block, Kind, Module};

use super::judge::{Judge, Problems};
use super::pattern::{self, SETTINGS};
use super::rule::HouseRule;
use super::values::{Item, Survey, instances_of};
use crate::faults::{Fault, Found};

/// Which `assert` of which rule fails, by their positions, and for which instance of its block.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Failed {
    pub rule: usize,
    assert: usize,
    key: Key,
}

/// Both ends of a fault's trail.
type Ends = [(*const File, Span); 2];

/// The blocks of a module that rules match, each with the positions of those rules.
type Matches<'a> = Rc<[(Block<'a>, Vec<usize>)]>;

/// How many conditions are evaluated in one plan. The budget bounds only the work for each.
const MOST_CONDITIONS: usize = 2_000_000;
/// A fault is kept in memory, and so counts as this many.
const FAULT_COST: usize = 10;

pub(super) struct Walk<'a> {
    /// In the plan that is being checked.
    conditions: usize,
    rules: &'a [Arc<HouseRule>],
    is_example: bool,
    keywords: Vec<&'static str>,
    matches: FxHashMap<*const Module, Matches<'a>>,
    /// By module and rule: what fails for any input, and is reported in the module itself.
    own: FxHashMap<(*const Module, usize), FxHashSet<(Failed, Ends)>>,
    pub problems: Problems<'a>,
}

fn ends(fault: &Fault<Failed>) -> Ends {
    let trail = &fault.blame.trail;
    [trail[0], trail[trail.len() - 1]].map(|at| (ptr::from_ref(at.file), at.span))
}

impl<'a> Walk<'a> {
    pub(super) fn new(rules: &'a [Arc<HouseRule>], is_example: bool) -> Self {
        let mut keywords: Vec<_> = rules.iter().flat_map(|it| it.patterns.keywords()).collect();
        keywords.sort_unstable();
        keywords.dedup();
        let (matches, own, problems) = Default::default();
        Self { conditions: 0, rules, is_example, keywords, matches, own, problems }
    }

    /// Each mistake once, however many instances and environments fail alike.
    pub(super) fn find(&mut self, subject: &Subject<'a>) -> Vec<Found<'a, Failed>> {
        let (mut all, mut positions) = (Vec::<Found<Failed>>::new(), FxHashMap::default());
        for plan in subject.plans.iter() {
            self.conditions = 0;
            for fault in self.beneath(&Survey::new(subject, plan.clone()), plan, None) {
                let trail = &fault.blame.trail;
                if plan.module().is_generated(trail[0].file) {
                    continue;
                }
                // Environments may have their own copies of a file.
                let ends = [trail[0], trail[trail.len() - 1]].map(|at| (at.file.name(), at.span));
                let identity = (fault.what.rule, ends, fault.message.clone());
                let at = *positions.entry(identity).or_insert(all.len());
                if at == all.len() {
                    all.push(Found { fault: fault.clone(), occurrences: Occurrences::default() });
                }
                all[at].occurrences.add(plan, &fault.blame);
            }
        }
        all
    }

    /// The faults in `module` and beneath it, placed in `module`; of `only` one rule, or of all.
    fn beneath(
        &mut self,
        survey: &Survey<'_, 'a>,
        module: &Evaluator<'a>,
        only: Option<usize>,
    ) -> Vec<Fault<'a, Failed>> {
        // What could not be read may override anything, and is an error of its own.
        if !module.module().errors().is_empty() {
            return Vec::new();
        }
        let mut faults = self.within(survey, module, only);
        for call in module.module().blocks(Kind::Module) {
            let (instances, _) = instances_of(module, call);
            let affordable = instances.iter().take_while(|it| it.affords_instance());
            for callee in affordable.filter_map(|instance| instance.called(call)) {
                for fault in self.beneath(survey, &callee, only) {
                    if !self.is_own(survey, &callee, &fault) {
                        faults.push(Fault { blame: fault.blame.lifted(&callee), ..fault });
                    }
                }
            }
        }
        faults
    }

    fn is_own(
        &mut self,
        survey: &Survey<'_, 'a>,
        callee: &Evaluator<'a>,
        fault: &Fault<'a, Failed>,
    ) -> bool {
        let entry = (ptr::from_ref(callee.module()), fault.what.rule);
        if !self.own.contains_key(&entry) {
            let alone = survey.alone(callee);
            let faults = self.beneath(&alone, &alone.top, Some(fault.what.rule));
            self.own.insert(entry, faults.iter().map(|it| (it.what.clone(), ends(it))).collect());
        }
        let for_any_key = Failed { key: Key::Unknown, ..fault.what };
        [fault.what.clone(), for_any_key]
            .into_iter()
            .any(|it| self.own[&entry].contains(&(it, ends(fault))))
    }

    fn matches(&mut self, module: &'a Module) -> Matches<'a> {
        let matching = |block: Block<'a>| {
            let positions = 0..self.rules.len();
            let rules =
                Vec::from_iter(positions.filter(|&at| self.rules[at].patterns.matches(&block)));
            (!rules.is_empty()).then_some((block, rules))
        };
        let find = || pattern::blocks(module, &self.keywords).filter_map(matching).collect();
        Rc::clone(self.matches.entry(module).or_insert_with(find))
    }

    fn within(
        &mut self,
        survey: &Survey<'_, 'a>,
        module: &Evaluator<'a>,
        only: Option<usize>,
    ) -> Vec<Fault<'a, Failed>> {
        let mut faults = Vec::new();
        for (block, positions) in self.matches(module.module()).iter() {
            // No call can change a constant.
            let is_constant = matches!(block.kind(), "variable" | SETTINGS);
            let due = || positions.iter().filter(|&&at| only.is_none_or(|only| only == at));
            if (is_constant && !module.is_root()) || due().next().is_none() {
                continue;
            }
            for scope in instances_of(module, block).0 {
                if self.conditions > MOST_CONDITIONS {
                    self.problems.note_limit("the house rules", survey);
                    return faults;
                }
                let item = Item::new(scope, block);
                due().for_each(|&at| self.judge(survey, at, &item, &mut faults));
            }
        }
        faults
    }

    fn judge(
        &mut self,
        survey: &Survey<'_, 'a>,
        position: usize,
        item: &Rc<Item<'a>>,
        faults: &mut Vec<Fault<'a, Failed>>,
    ) {
        let (rule, is_example): (&'a HouseRule, _) = (&self.rules[position], self.is_example);
        let mut judge = Judge { survey, rule, item, is_example, problems: &mut self.problems };
        self.conditions += 1 + rule.asserts.len();
        if !judge.applies() {
            return;
        }
        for (index, assert) in rule.asserts.iter().enumerate() {
            if let Some(breach) = judge.breach(assert) {
                self.conditions += FAULT_COST;
                faults.push(Fault {
                    what: Failed { rule: position, assert: index, key: item.scope.key(&item.top) },
                    message: if survey.is_alone() { String::new() } else { judge.message(assert) },
                    blame: breach.blame(item),
                });
            }
        }
    }
}
