//! Instances of one module that are given the same inputs, and so need to be checked only once.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHasher};

use super::Evaluator;
use super::expansion::INSTANCE_COST;
use crate::Block;
use crate::semantic::Binding;
use crate::value::Value;

/// What was found in each distinct instance of a called module, in any number of plans.
pub struct Twins<'a, Found> {
    by_hash: FxHashMap<u64, Vec<(Evaluator<'a>, Inputs<'a>, Found)>>,
    /// The instance that last had a twin, and where that is in `by_hash`.
    last: Option<(Evaluator<'a>, (u64, usize))>,
}

/// An input that fails has no value.
type Inputs<'a> = Vec<(&'a str, Option<Value>)>;

impl<Found> Default for Twins<'_, Found> {
    fn default() -> Self {
        Self { by_hash: FxHashMap::default(), last: None }
    }
}

impl<'a, Found> Twins<'a, Found> {
    /// What was found in a twin of `instance`, which then shares that one's values.
    pub fn get(&mut self, instance: &Evaluator<'a>) -> Option<&Found> {
        let (hash, index) = match &self.last {
            // The same text gives the same values, so they are not evaluated.
            Some((last, at)) if !is_repeated(instance) && instance.is_called_like(last) => *at,
            _ => self.find(instance)?,
        };
        self.last = Some((instance.clone(), (hash, index)));
        let (twin, _, found) = &self.by_hash[&hash][index];
        let (own, others) = (&instance.instance.state, &twin.instance.state);
        if !Rc::ptr_eq(own, others) {
            own.twin.get_or_init(|| Rc::clone(others));
        }
        Some(found)
    }

    fn find(&self, instance: &Evaluator<'a>) -> Option<(u64, usize)> {
        let (hash, inputs) = identify(instance);
        let index = self.by_hash.get(&hash)?.iter().position(|(other, others, _)| {
            may_lack_inputs(other) == may_lack_inputs(instance)
                && are_identical(&inputs, others)
                && other.callee().is_like(instance.callee())
        })?;
        Some((hash, index))
    }

    pub fn insert(&mut self, instance: &Evaluator<'a>, found: Found) {
        /// Large values that differ may share a hash, and each new one is compared with all those.
        const MOST_ALIKE: usize = 8;
        let (hash, inputs) = identify(instance);
        let alike = self.by_hash.entry(hash).or_default();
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

    /// Whether one module instance made both, by calls that differ in nothing but their names.
    pub fn is_called_like(&self, other: &Self) -> bool {
        let Some(((caller, own), (other_caller, others))) = self.caller().zip(other.caller())
        else {
            return false;
        };
        let is_written_alike = || {
            own.blocks().chain(others.blocks()).next().is_none()
                && arguments(own).eq(arguments(others))
        };
        Rc::ptr_eq(&caller.instance, &other_caller.instance)
            && self.callee().is_like(other.callee())
            && (std::ptr::eq(own, others) || is_written_alike())
    }

    /// Whether they are [called alike](Self::is_called_like), and get the same values too.
    pub fn repeats(&self, other: &Self) -> bool {
        self.is_called_like(other)
            && (!is_repeated(self) || are_identical(&identify(self).1, &identify(other).1))
    }

    /// This place, which is beneath one of the root's calls, beneath that call's `twin` instead.
    #[must_use]
    pub fn moved_to(&self, twin: &Self) -> Self {
        let instance = match self.caller().filter(|(caller, _)| !caller.is_root()) {
            Some((caller, call)) => caller.moved_to(twin).enter(call, self.callee()).instance,
            None => Rc::clone(&twin.instance),
        };
        Self { instance, ..self.clone() }
    }
}

fn is_repeated(instance: &Evaluator) -> bool {
    instance.caller().is_some_and(|(_, call)| Binding::of_instances(call).is_some())
}

/// The same text can mean something else in JSON.
fn arguments<'a>(call: &Block<'a>) -> impl Iterator<Item = (&'a str, &'a str, bool)> {
    call.attributes().map(|it| (it.name(), it.value().source(), it.file().is_json()))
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
