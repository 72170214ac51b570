//! A bound on the time and memory that evaluation may take.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Error, Result};

/// What is left to spend, in bytes built or visited. Charge before building, not after.
#[derive(Debug)]
pub struct Budget {
    remaining: Cell<usize>,
    paid_for: OnceCell<PaidFor>,
}

/// What was compiled and is paid for, by its source. A thread's cache must not decide that, since what it
/// holds depends on which modules the thread happened to check before.
pub(crate) type PaidFor = Rc<RefCell<FxHashMap<String, Rc<dyn Any>>>>;

impl Budget {
    /// The cost of one element of a collection, or one step of a loop.
    pub const ELEMENT: usize = 32;
    /// What one expression may spend.
    pub const DEFAULT: usize = 64 << 20;

    pub fn new(bytes: usize) -> Self {
        Self { remaining: Cell::new(bytes), paid_for: OnceCell::new() }
    }

    /// A budget that does not pay again for what others with these paid for.
    pub(crate) fn sharing(bytes: usize, paid_for: &PaidFor) -> Self {
        Self { remaining: Cell::new(bytes), paid_for: Rc::clone(paid_for).into() }
    }

    pub(crate) fn paid_for(&self) -> &PaidFor {
        self.paid_for.get_or_init(PaidFor::default)
    }

    pub fn remaining(&self) -> usize {
        self.remaining.get()
    }

    pub(crate) fn cut_to(&self, most: usize) {
        self.remaining.set(self.remaining.get().min(most));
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
