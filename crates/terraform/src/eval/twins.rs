//! Instances of one module that are given the same inputs, and so need to be checked only once.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHasher};

use super::Evaluator;
use super::expansion::INSTANCE_COST;
use crate::value::Value;

/// What was found in each distinct instance of a called module, in any number of plans.
pub struct Twins<'a, Found>(FxHashMap<u64, Vec<(Evaluator<'a>, Inputs<'a>, Found)>>);

/// An input that fails has no value.
type Inputs<'a> = Vec<(&'a str, Option<Value>)>;

impl<Found> Default for Twins<'_, Found> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, Found> Twins<'a, Found> {
    /// What was found in a twin of `instance`, which then shares that one's values.
    pub fn get(&self, instance: &Evaluator<'a>) -> Option<&Found> {
        let (hash, inputs) = identify(instance);
        let (twin, _, found) = self.0.get(&hash)?.iter().find(|(other, others, _)| {
            std::ptr::eq(other.module(), instance.module())
                && other.callee().path == instance.callee().path
                && may_lack_inputs(other) == may_lack_inputs(instance)
                && are_identical(&inputs, others)
        })?;
        let (own, others) = (&instance.instance.state, &twin.instance.state);
        if !Rc::ptr_eq(own, others) {
            own.twin.get_or_init(|| Rc::clone(others));
        }
        Some(found)
    }

    pub fn insert(&mut self, instance: &Evaluator<'a>, found: Found) {
        /// Large values that differ may share a hash, and each new one is compared with all those.
        const MOST_ALIKE: usize = 8;
        let (hash, inputs) = identify(instance);
        let alike = self.0.entry(hash).or_default();
        if alike.len() < MOST_ALIKE {
            alike.push((instance.clone(), inputs, found));
        }
    }
}

impl Evaluator<'_> {
    /// Pays for checking one more module instance, and says whether the limit on work allows it.
    pub fn affords_instance(&self) -> bool {
        self.meter().spend(INSTANCE_COST) || self.is_root()
    }
}

/// Then a variable with no argument is unknown, and does not get its default.
fn may_lack_inputs(instance: &Evaluator) -> bool {
    instance.caller().is_some_and(|(caller, _)| caller.module().is_broken())
}

fn are_identical(own: &Inputs, others: &Inputs) -> bool {
    own.len() == others.len()
        && own.iter().zip(others).all(|((name, value), (other_name, other))| {
            name == other_name
                && match (value, other) {
                    (Some(value), Some(other)) => value.is_identical(other),
                    _ => value.is_none() && other.is_none(),
                }
        })
}

fn identify<'a>(instance: &Evaluator<'a>) -> (u64, Inputs<'a>) {
    let names = instance.caller().into_iter().flat_map(|(_, call)| call.inputs().into_keys());
    let given = |name| (name, instance.given(name).ok().flatten());
    let inputs: Inputs = names.map(given).collect();
    let mut hasher = FxHasher::default();
    std::ptr::from_ref(instance.module()).hash(&mut hasher);
    for (name, value) in &inputs {
        name.hash(&mut hasher);
        if let Some(value) = value {
            value.hash_into(&mut hasher);
        }
    }
    (hasher.finish(), inputs)
}
