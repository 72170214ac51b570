//! Spares a plugin the middle of a long row of equal calls.
//!
//! It sees the first two, which may clash, and the last. If it finds the same in the second and in
//! the last, then so it would in each one between them.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use terraform::Address;
use terraform::eval::Evaluator;
use terraform::semantic::Uses;

use super::copy::Place;
use super::mistake::Mistake;
use crate::session::MAX_BLOCKS;

/// A shorter row would gain less than it loses when the plugin must check all of it after all.
const SHORTEST_ROW: usize = 8;

struct Row<'a> {
    second: Evaluator<'a>,
    hidden: Vec<Evaluator<'a>>,
    last: Evaluator<'a>,
}

/// The rows among the calls of one root.
pub(super) struct Rows<'a> {
    rows: Vec<Row<'a>>,
    uses: LazyCell<Uses<'a>, Box<dyn FnOnce() -> Uses<'a> + 'a>>,
}

impl<'a> Rows<'a> {
    pub(super) fn of(root: &Evaluator<'a>) -> Self {
        let files = root.module().files().iter().map(|file| &**file);
        Self { rows: Vec::new(), uses: LazyCell::new(Box::new(|| Uses::of(files))) }
    }

    /// Those to show of `callees`, which have no other block between them.
    pub(super) fn shorten(&mut self, callees: &[Evaluator<'a>]) -> Vec<Evaluator<'a>> {
        let mut shown = Vec::new();
        for alike in callees.chunk_by(Evaluator::is_called_like) {
            // Other blocks tell the calls apart if they refer to any of them.
            if alike.len() < SHORTEST_ROW || alike.iter().any(|it| self.is_referred_to(it)) {
                shown.extend_from_slice(alike);
                continue;
            }
            for row in alike.chunk_by(Evaluator::has_inputs_like) {
                match row {
                    [first, second, hidden @ .., last] if row.len() >= SHORTEST_ROW => {
                        shown.extend([first, second, last].map(Evaluator::clone));
                        let (second, last) = (second.clone(), last.clone());
                        self.rows.push(Row { second, hidden: hidden.to_vec(), last });
                    }
                    _ => shown.extend_from_slice(row),
                }
            }
        }
        shown
    }

    fn is_referred_to(&self, callee: &Evaluator<'a>) -> bool {
        callee.caller().is_some_and(|(_, call)| self.uses.contains(Address::Call(call.name())))
    }

    /// The mistakes in the hidden calls, unless those that were `found` in the others do not tell.
    pub(super) fn hidden_mistakes(&self, found: &[Mistake<'a>]) -> Option<Vec<Mistake<'a>>> {
        let seconds: FxHashSet<_> = self.rows.iter().map(|it| it.second.address_prefix()).collect();
        let mut by_call = FxHashMap::<_, Vec<_>>::default();
        for mistake in found.iter().filter(|_| !seconds.is_empty()) {
            let call = mistake.place.outermost_call();
            let mut others = mistake.places().map(Place::outermost_call);
            if others.any(|other| other != call && seconds.contains(other)) {
                return None;
            }
            by_call.entry(call).or_default().push(mistake);
        }
        let within = |call: &Evaluator| by_call.get(call.address_prefix()).map_or(&[][..], |it| it);
        let mut copies = Vec::new();
        for Row { second, hidden, last } in &self.rows {
            let moved_to = |twin| within(second).iter().map(move |it| it.moved(second, twin));
            let is_regular = moved_to(last).eq(within(last).iter().copied().cloned());
            if !is_regular || copies.len() + hidden.len() * within(second).len() > MAX_BLOCKS {
                return None;
            }
            copies.extend(hidden.iter().flat_map(moved_to));
        }
        Some(copies)
    }
}
