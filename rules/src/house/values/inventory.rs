//! The instances in a whole plan, which are listed once for each pattern.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use terraform::eval::{Evaluator, Expansion};
use terraform::value::{Error, Result, Value};
use terraform::{Block, Kind};

use super::{Item, Survey, View};
use crate::house::pattern::{self, Patterns};

#[derive(Default)]
pub(super) struct Inventory<'a> {
    modules: Vec<Evaluator<'a>>,
    /// The instances of the calls whose modules cannot be looked into.
    pub unseen_calls: Vec<(Evaluator<'a>, &'a Block<'a>)>,
    /// Whether text that did not load, or a limit, may hide more.
    has_gap: bool,
}

/// The instances that one pattern matches.
#[derive(Default)]
pub(super) struct Listing<'a> {
    pub items: Vec<Rc<Item<'a>>>,
    /// Whether each instance is among them, or is stood for by one that may be absent.
    pub is_complete: bool,
    /// Whether also none may be absent.
    pub is_certain: bool,
    /// The list as a value, by view and by whether its elements are whole.
    pub values: RefCell<FxHashMap<(View, bool), Value>>,
    by_address: OnceCell<FxHashMap<String, usize>>,
}

/// The instances of `block`, and whether those are all. One stands for an unknown number.
pub(crate) fn instances_of<'a>(
    module: &Evaluator<'a>,
    block: &Block,
) -> (Vec<Evaluator<'a>>, bool) {
    let expansion = module.expansion(block);
    match (module.all_instances(&expansion), expansion) {
        (Some(all), _) => (all, true),
        (None, expansion) => (module.instances(block), matches!(expansion, Expansion::Unknown)),
    }
}

impl<'a> Inventory<'a> {
    fn add(&mut self, module: Evaluator<'a>) {
        self.has_gap |= module.module().is_broken();
        self.modules.push(module.clone());
        for call in module.module().blocks(Kind::Module) {
            let (instances, is_complete) = instances_of(&module, call);
            self.has_gap |= !is_complete;
            for instance in instances {
                match instance.called(call) {
                    Some(callee) if instance.affords_instance() => self.add(callee),
                    Some(_) => self.has_gap = true,
                    None => self.unseen_calls.push((instance, call)),
                }
            }
        }
    }
}

impl<'a> Listing<'a> {
    fn new(inventory: &Inventory<'a>, patterns: &Patterns) -> Self {
        let mut listing = Self { is_complete: !inventory.has_gap, ..Self::default() };
        let keywords: Vec<_> = patterns.keywords().collect();
        for module in &inventory.modules {
            let blocks = pattern::blocks(module.module(), &keywords);
            for block in blocks.filter(|block| patterns.matches(block)) {
                let (instances, is_complete) = instances_of(module, &block);
                listing.is_complete &= is_complete;
                listing.items.extend(instances.into_iter().map(|scope| Item::new(scope, &block)));
            }
        }
        listing.is_certain =
            listing.is_complete && listing.items.iter().all(|item| item.scope.is_certain());
        listing
    }

    pub(super) fn find(&self, address: &str) -> Option<&Rc<Item<'a>>> {
        let index = || self.items.iter().map(|item| item.address()).zip(0..).collect();
        self.by_address.get_or_init(index).get(address).map(|&at| &self.items[at])
    }
}

impl<'a> Survey<'_, 'a> {
    pub(super) fn inventory(&self) -> &Inventory<'a> {
        self.inventory.get_or_init(|| {
            let mut inventory = Inventory::default();
            inventory.add(self.top.clone());
            inventory
        })
    }

    pub(super) fn listing(&self, pattern: &str) -> Result<Rc<Listing<'a>>> {
        /// Each listing reads the whole plan, and a rule can compute any number of patterns.
        const MOST_PATTERNS: usize = 1_000;

        let mut listings = self.listings.borrow_mut();
        if let Some(known) = listings.get(pattern) {
            return Ok(Rc::clone(known));
        }
        if listings.len() == MOST_PATTERNS {
            return Err(Error::limit("there are too many patterns"));
        }
        let patterns = Patterns::parse(pattern).map_err(Error::invalid)?;
        let listing = Rc::new(Listing::new(self.inventory(), &patterns));
        listings.insert(pattern.to_owned(), Rc::clone(&listing));
        Ok(listing)
    }
}
