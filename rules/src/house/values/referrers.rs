//! The instances whose argument comes from a given one, by an index of all such arguments.
//!
//! The answer is unknown wherever something that cannot be seen could add to it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use terraform::Kind;
use terraform::value::{Budget, Error, Result, Text, Type, Value};

use super::inventory::Listing;
use super::reach::{Reach, without_keys};
use super::survey::ModuleRole;
use super::{Argument, Item, Survey};

/// One argument of the instances in a [`Listing`], which it names by their positions.
#[derive(Default)]
pub(super) struct Referrers {
    /// By the address of an instance that the argument comes from.
    by_origin: FxHashMap<Text, Vec<usize>>,
    by_value: FxHashMap<String, Vec<usize>>,
    /// The blocks, without keys, of which any instance may be meant.
    doubted: FxHashSet<String>,
    /// Whether an argument may come from anywhere.
    doubts_all: bool,
    /// Whether one is known and has no origin, so that it could equal any unseen value.
    has_plain_value: bool,
    /// For each unseen one that has an origin, the types of the resources that it came through.
    unseen_from: FxHashSet<Vec<Text>>,
}

/// What code that cannot be seen is given: modules that are not installed, and unknown callers.
#[derive(Default)]
pub(super) struct Exposure {
    /// Without keys.
    blocks: FxHashSet<String>,
    values: FxHashSet<String>,
    has_unseen_value: bool,
}

/// A text that equal values share, whatever their marks. A number equals its digits.
fn identity(value: &Value) -> Option<String> {
    if value.is_null() || !value.is_wholly_known() {
        return None;
    }
    let value = value.clone().deeply_unmarked();
    value.convert(&Type::String).unwrap_or(value).to_json().ok()
}

/// Visits the value and every part of it.
fn for_each_part(value: &Value, visit: &mut dyn FnMut(&Value)) {
    visit(value);
    value.pairs().into_iter().flatten().for_each(|(_, part)| for_each_part(part, visit));
}

impl Referrers {
    fn new(listing: &Listing, name: &str) -> Self {
        let mut index = Self { doubts_all: !listing.is_complete, ..Self::default() };
        let (mut reach, budget) = (Reach::default(), Budget::default());
        for (position, item) in listing.items.iter().enumerate() {
            item.argument(name).visit(item, &mut |owner, argument| {
                let mut has_lost_origin = true;
                match &**argument {
                    Argument::Value { written, .. } if budget.charge(written.weight()).is_ok() => {
                        has_lost_origin = index.add(written, position);
                    }
                    Argument::Absent | Argument::Blocks { items: Some(_), .. } => {}
                    _ => index.doubts_all = true,
                }
                if has_lost_origin {
                    argument.causes().into_iter().for_each(|it| reach.add(&owner.scope, it));
                }
            });
        }
        index.doubted.extend(reach.blocks);
        index
    }

    /// Says whether a part of `value` has no origin, though it may be computed from one.
    fn add(&mut self, value: &Value, position: usize) -> bool {
        if let Some(identity) = identity(value) {
            self.by_value.entry(identity).or_default().push(position);
        }
        let mut has_lost_origin = false;
        for_each_part(value, &mut |part| {
            let Some(origin) = part.origin() else {
                let is_leaf = !part.is_null() && part.pairs().is_none();
                has_lost_origin |= is_leaf;
                self.has_plain_value |= is_leaf && part.is_known();
                self.doubts_all |= part.is_unseen();
                return;
            };
            for step in origin.chain() {
                if step.instance.contains("[*]") {
                    self.doubted.insert(without_keys(&step.instance));
                } else {
                    self.by_origin.entry(step.instance.clone()).or_default().push(position);
                }
            }
            if part.is_unseen() {
                let resources = origin.chain().filter(|step| !step.is_data);
                self.unseen_from.insert(resources.map(|step| step.type_name.clone()).collect());
            }
        });
        has_lost_origin
    }

    /// Whether an argument that is not known to equal `own`, of a `type_name`, could do so.
    fn may_equal(&self, own: &Value, type_name: &str) -> bool {
        // What comes from another resource of this type is that one's.
        let is_foreign = |types: &Vec<Text>| types.iter().all(|it| &**it != type_name);
        (own.has_unseen() && self.has_plain_value) || self.unseen_from.iter().any(is_foreign)
    }
}

impl<'a> Survey<'_, 'a> {
    /// Those of `pattern` whose argument `name` refers to `item`, if they are known.
    pub(super) fn referrers_of(
        &self,
        item: &Item<'a>,
        pattern: &str,
        name: &str,
    ) -> Result<Option<Vec<Rc<Item<'a>>>>> {
        // Only these give values an origin.
        if !matches!(item.top.kind(), "resource" | "data") || self.role() == ModuleRole::Called {
            return Ok(None);
        }
        let listing = self.listing(pattern)?;
        let (index, exposure) = (self.index(&listing, pattern, name)?, self.exposure());
        let address = item.address();
        let block = without_keys(&address);
        if index.doubts_all || index.doubted.contains(&block) || exposure.blocks.contains(&block) {
            return Ok(None);
        }
        let mut positions = index.by_origin.get(&*address).cloned().unwrap_or_default();
        if let Argument::Value { written: own, .. } = &*item.argument(name)
            && !own.is_null()
        {
            let identity = identity(own);
            let is_exposed = match &identity {
                Some(identity) => exposure.values.contains(identity),
                None => own.has_unseen() && !exposure.values.is_empty(),
            };
            if is_exposed || exposure.has_unseen_value || index.may_equal(own, item.top.type_name())
            {
                return Ok(None);
            }
            positions.extend(identity.and_then(|it| index.by_value.get(&it)).into_iter().flatten());
        }
        positions.sort_unstable();
        positions.dedup();
        let found = positions.into_iter().map(|at| &listing.items[at]);
        Ok(found.map(|it| it.scope.is_certain().then(|| Rc::clone(it))).collect())
    }

    fn index(&self, listing: &Listing, pattern: &str, name: &str) -> Result<Rc<Referrers>> {
        /// Each index reads a whole listing, and a rule can compute any number of names.
        const MOST_INDEXES: usize = 200;

        let (mut indexes, key) = (self.referrers.borrow_mut(), (pattern.into(), name.into()));
        if indexes.len() == MOST_INDEXES && !indexes.contains_key(&key) {
            return Err(Error::limit("there are too many kinds of referrer"));
        }
        Ok(indexes.entry(key).or_insert_with(|| Referrers::new(listing, name).into()).clone())
    }

    fn exposure(&self) -> &Exposure {
        self.exposure.get_or_init(|| {
            let (mut exposure, mut reach) = (Exposure::default(), Reach::default());
            let budget = Budget::default();
            for (scope, call) in &self.inventory().unseen_calls {
                for input in call.inputs().into_values().map(hcl::Attribute::value) {
                    reach.add(scope, input);
                    let value = scope.value(input);
                    if budget.charge(value.weight()).is_err() {
                        exposure.has_unseen_value = true;
                        continue;
                    }
                    for_each_part(&value, &mut |part| {
                        exposure.has_unseen_value |= part.is_unseen();
                        exposure.values.extend(part.as_str().and_then(|_| identity(part)));
                    });
                }
            }
            if self.role() == ModuleRole::Library {
                let outputs = self.top.module().blocks(Kind::Output).iter();
                for value in outputs.filter_map(|output| output.attribute("value")) {
                    reach.add(&self.top, value.value());
                }
            }
            Exposure { blocks: reach.blocks, ..exposure }
        })
    }
}
