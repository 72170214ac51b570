//! What the expressions of a configuration may spend together.

use std::cell::Cell;

use super::Work;
use super::scope::with_room;
use crate::value::{Budget, PaidFor};

const TOTAL_BUDGET: usize = 8 * Budget::DEFAULT;
/// What each expression may still spend after that, so that plain values stay known.
const LAST_BUDGET: usize = 8 << 10;
/// How many named values may wait for each other.
const MAX_CHAIN: usize = 4_096;

pub(super) struct Meter {
    unspent: Cell<usize>,
    paid_for: PaidFor,
    chain: Cell<usize>,
}

impl Default for Meter {
    fn default() -> Self {
        Self { unspent: Cell::new(TOTAL_BUDGET), paid_for: PaidFor::default(), chain: Cell::new(0) }
    }
}

impl Meter {
    /// Runs one evaluation on its share of the total.
    pub(super) fn run<T>(&self, run: impl FnOnce(&Work) -> T) -> T {
        let work = Work::new(Budget::sharing(self.share(), &self.paid_for));
        let result = run(&work);
        self.spend(work.settle(0));
        result
    }

    /// Evaluates a named value for `reader` on a budget and depth of its own, so that the result
    /// does not depend on who reads it first. `None` if too many wait already.
    pub(super) fn run_apart<T>(&self, reader: &Work, run: impl FnOnce(&Work) -> T) -> Option<T> {
        let chain = self.chain.get();
        if chain == MAX_CHAIN {
            return None;
        }
        self.spend(reader.settle(usize::MAX));
        self.chain.set(chain + 1);
        let result = with_room(|| self.run(run));
        self.chain.set(chain);
        reader.settle(self.share());
        Some(result)
    }

    /// Gives back what `attempt` spent if it comes to nothing.
    pub(super) fn refunding<T>(&self, attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        let unspent = self.unspent.get();
        let result = attempt();
        if result.is_none() {
            self.unspent.set(unspent);
        }
        result
    }

    fn share(&self) -> usize {
        self.unspent.get().clamp(LAST_BUDGET, Budget::DEFAULT)
    }

    /// Takes `cost` off the total, and says whether anything is left.
    pub(super) fn spend(&self, cost: usize) -> bool {
        self.unspent.set(self.unspent.get().saturating_sub(cost));
        self.unspent.get() > 0
    }

    /// Whether an expression now gets less than its full share.
    pub(super) fn is_low(&self) -> bool {
        self.unspent.get() < Budget::DEFAULT
    }
}
