//! A bound on the time and memory that evaluation may take.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Error, Result};
use crate::functions::go_regex::Pattern;

/// What is left to spend, in bytes built or visited. Charge before building, not after.
#[derive(Debug)]
pub struct Budget {
    remaining: Cell<usize>,
    receipts: OnceCell<Receipts>,
}

/// The patterns whose compilation is paid for. A thread's cache must not decide that, since what it
/// holds depends on which modules the thread happened to check before.
pub(crate) type Receipts = Rc<RefCell<FxHashMap<String, Rc<Pattern>>>>;

impl Budget {
    /// The cost of one element of a collection, or one step of a loop.
    pub const ELEMENT: usize = 32;
    /// What one expression may spend.
    pub const DEFAULT: usize = 64 << 20;

    pub fn new(bytes: usize) -> Self {
        Self { remaining: Cell::new(bytes), receipts: OnceCell::new() }
    }

    /// A budget that does not pay again for what others with these `receipts` did.
    pub(crate) fn sharing(bytes: usize, receipts: &Receipts) -> Self {
        Self { remaining: Cell::new(bytes), receipts: Rc::clone(receipts).into() }
    }

    pub(crate) fn receipts(&self) -> &Receipts {
        self.receipts.get_or_init(Receipts::default)
    }

    pub fn remaining(&self) -> usize {
        self.remaining.get()
    }

    /// Spends `bytes`, or fails and spends nothing.
    pub fn charge(&self, bytes: usize) -> Result<()> {
        let remaining = self.remaining.get().checked_sub(bytes);
        let remaining =
            remaining.ok_or_else(|| Error::limit("this is too much work to evaluate"))?;
        self.remaining.set(remaining);
        Ok(())
    }

    /// Spends `bytes` on work whose size was known only afterwards, or fails and spends the rest.
    pub(crate) fn charge_done(&self, bytes: usize) -> Result<()> {
        self.charge(bytes).inspect_err(|_| self.remaining.set(0))
    }

    /// Spends the cost of `count` elements.
    pub fn charge_elements(&self, count: usize) -> Result<()> {
        self.charge(count.saturating_mul(Self::ELEMENT))
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Self::DEFAULT)
    }
}
