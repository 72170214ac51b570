//! Checks every module instance of some plans, and brings each fault up to the root.

use std::hash::Hash;
use std::ptr;
use std::rc::Rc;

use diagnostic::Occurrences;
use hcl::{Location, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::{Evaluator, Mode, Twins};
use terraform::{Kind, Module};

use crate::faults::{Fault, Found};

/// The faults in one module instance, without those in the modules that it calls.
type Check<'c, 'a, What> = &'c dyn Fn(&Evaluator<'a>) -> Vec<Fault<'a, What>>;

/// What makes two faults one mistake: their kind, and both ends of their trails.
type Identity<'a, What> = (What, [(&'a str, Span); 2]);

fn identity<'a, What: Copy>(fault: &Fault<'a, What>) -> Identity<'a, What> {
    let (trail, key) = (&fault.blame.trail, |at: Location<'a>| (at.file.name(), at.span));
    (fault.what, [trail[0], trail[trail.len() - 1]].map(key))
}

/// Each mistake once, however many instances and environments share it.
pub(crate) fn find<'a, What: Copy + Eq + Hash>(
    plans: &[Evaluator<'a>],
    check: Check<'_, 'a, What>,
) -> Vec<Found<'a, What>> {
    let mut walk = Walk { check, twins: Twins::default(), own: FxHashMap::default() };
    merge(plans, |plan| walk.beneath(plan))
}

/// The same without the called modules.
pub(crate) fn find_in_roots<'a, What: Copy + Eq + Hash>(
    plans: &[Evaluator<'a>],
    check: Check<'_, 'a, What>,
) -> Vec<Found<'a, What>> {
    merge(plans, |plan| if plan.module().is_broken() { Vec::new() } else { check(plan) })
}

fn merge<'a, What: Copy + Eq + Hash>(
    plans: &[Evaluator<'a>],
    mut faults_of: impl FnMut(&Evaluator<'a>) -> Vec<Fault<'a, What>>,
) -> Vec<Found<'a, What>> {
    let (mut all, mut positions) = (Vec::<Found<What>>::new(), FxHashMap::default());
    for plan in plans {
        for fault in faults_of(plan) {
            if plan.module().is_generated(fault.blame.trail[0].file) {
                continue;
            }
            let (what, [first, last]) = identity(&fault);
            // One bad argument is one mistake, however much fails because of it.
            let last = if fault.blame.is_at_argument() { first } else { last };
            let at = *positions.entry((what, first, last)).or_insert(all.len());
            if at == all.len() {
                all.push(Found { fault: fault.clone(), occurrences: Occurrences::default() });
            }
            all[at].occurrences.add(plan, &fault.blame);
        }
    }
    all
}

struct Walk<'c, 'a, What> {
    check: Check<'c, 'a, What>,
    twins: Twins<'a, Rc<[Fault<'a, What>]>>,
    /// The mistakes that each module has for any input. They are reported when it is checked itself.
    own: FxHashMap<*const Module, FxHashSet<Identity<'a, What>>>,
}

impl<'a, What: Copy + Eq + Hash> Walk<'_, 'a, What> {
    /// The faults in `module` and in the instances that it certainly makes, placed in `module`.
    fn beneath(&mut self, module: &Evaluator<'a>) -> Vec<Fault<'a, What>> {
        // What could not be read may override anything.
        if module.module().is_broken() {
            return Vec::new();
        }
        let (mut faults, mut seen) = (Vec::new(), FxHashSet::default());
        for call in module.module().blocks(Kind::Module) {
            let instances = module.certain_instances(call);
            let affordable = instances.iter().take_while(|it| it.affords_instance());
            for callee in affordable.filter_map(|instance| instance.called(call)) {
                for fault in self.caused_in(&callee).iter() {
                    let lifted = Fault { blame: fault.blame.lifted(&callee), ..fault.clone() };
                    if seen.insert(identity(&lifted)) {
                        faults.push(lifted);
                    }
                }
            }
        }
        faults.extend((self.check)(module).into_iter().filter(|it| seen.insert(identity(it))));
        faults
    }

    /// The faults that the inputs of `callee` cause.
    fn caused_in(&mut self, callee: &Evaluator<'a>) -> Rc<[Fault<'a, What>]> {
        if let Some(known) = self.twins.get(callee) {
            return Rc::clone(known);
        }
        let mut faults = self.beneath(callee);
        let key = ptr::from_ref(callee.module());
        if !faults.is_empty() && !self.own.contains_key(&key) {
            let own = self.beneath(&callee.alone(Mode::Plan)).iter().map(identity).collect();
            self.own.insert(key, own);
        }
        faults.retain(|fault| !self.own[&key].contains(&identity(fault)));
        let faults = Rc::from(faults);
        self.twins.insert(callee, Rc::clone(&faults));
        faults
    }
}
