//! Whether an address is declared, whatever the module's inputs are.

use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::Evaluator;
use terraform::value::Type;
use terraform::{Address, Block};

use crate::support::instance_path::{InstancePath, Key};

/// How much of an address must exist.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    /// Its blocks, whatever their instances are.
    Declaration,
    /// Its last block, in the instances of the calls that lead there.
    Block,
    Instance,
}

/// The keys of a block's instances.
enum Keys {
    Single,
    Count(usize),
    Names(FxHashSet<Box<str>>),
    UnknownCount,
    UnknownNames,
    Unknown,
}

pub(super) struct Instances<'a> {
    root: Evaluator<'a>,
    /// By the way to the block.
    keys: FxHashMap<Vec<Address<'a>>, Keys>,
}

impl<'a> Instances<'a> {
    pub(super) fn new(root: Evaluator<'a>) -> Self {
        Self { root, keys: FxHashMap::default() }
    }

    /// `None` if that is not known.
    pub(super) fn has(&mut self, path: &InstancePath<'a>, extent: Extent) -> Option<bool> {
        let (mut scope, mut way, mut is_certain) = (self.root.clone(), Vec::new(), true);
        for step in &path.0 {
            let module = scope.module();
            let Some(block) = step.address.find_block(module) else {
                return (!module.is_broken()).then_some(false);
            };
            way.push(step.address);
            let is_last = way.len() == path.0.len();
            if extent == Extent::Instance || (extent == Extent::Block && !is_last) {
                let keys = self.keys.entry(way.clone()).or_insert_with(|| Keys::of(block, &scope));
                match keys.has(step.key.as_ref()) {
                    Some(false) => return (!module.is_broken()).then_some(false),
                    Some(true) => {}
                    None => is_certain = false,
                }
            }
            if !is_last {
                scope = scope.any_called_by(block)?;
            }
        }
        is_certain.then_some(true)
    }
}

impl Keys {
    fn of(block: &Block, scope: &Evaluator) -> Self {
        if let Some(count) = block.attribute("count") {
            let count = scope.value(count.value()).convert(&Type::Number).ok();
            return match count.as_ref().map(Key::of) {
                Some(Key::Index(count)) => Self::Count(count),
                _ => Self::UnknownCount,
            };
        }
        let Some(for_each) = block.attribute("for_each") else {
            let may_be_disabled = block.blocks_named("lifecycle").any(|it| it.has("enabled"));
            return if may_be_disabled { Self::Unknown } else { Self::Single };
        };
        let collection = scope.value(for_each.value());
        let pairs = collection.known_len().and(collection.pairs());
        let names = pairs.and_then(|pairs| {
            pairs.map(|(key, _)| key.as_public_str().map(Box::from)).collect::<Option<_>>()
        });
        names.map_or(Self::UnknownNames, Self::Names)
    }

    fn has(&self, key: Option<&Key>) -> Option<bool> {
        match (self, key) {
            (Self::Single, None) => Some(true),
            (Self::Count(count), Some(Key::Index(index))) => Some(index < count),
            (Self::Names(names), Some(Key::Name(name))) => Some(names.contains(name)),
            (Self::Unknown, _)
            | (_, Some(Key::Unknown))
            | (Self::UnknownCount, Some(Key::Index(_)))
            | (Self::UnknownNames, Some(Key::Name(_))) => None,
            _ => Some(false),
        }
    }
}
