//! Spares a plugin the middle of a long row of equal calls.
//!
//! It sees the first two, which may clash, and the last. If it finds the same in the second and in
//! the last, then so it would in each one between them.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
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
#[derive(Default)]
pub(super) struct Rows<'a> {
    rows: Vec<Row<'a>>,
    /// What the root refers to.
    uses: OnceCell<Uses<'a>>,
}

impl<'a> Rows<'a> {
    /// Those to show of `callees`, which have no other block between them.
    pub(super) fn shorten(&mut self, callees: &[Evaluator<'a>]) -> Vec<Evaluator<'a>> {
        let mut shown = Vec::new();
        for alike in callees.chunk_by(Evaluator::is_called_like) {
            // Other blocks tell the calls apart if they refer to any of them.
            if alike.len() < SHORTEST_ROW || alike.iter().any(|it| self.is_referred_to(it)) {
                shown.extend_from_slice(alike);
                continue;
            }
            for row in alike.chunk_by(Evaluator::repeats) {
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
        callee.caller().is_some_and(|(root, call)| {
            let files = root.module().files().iter().map(|file| &**file);
            self.uses.get_or_init(|| Uses::of(files)).contains(Address::Call(call.name()))
        })
    }

    /// Adds the mistakes of the hidden calls, unless those of the `shown` ones do not tell them.
    pub(super) fn complete(&self, shown: Vec<Mistake<'a>>) -> Option<Vec<Mistake<'a>>> {
        if self.rows.is_empty() {
            return Some(shown);
        }
        let by_second: FxHashMap<_, _> =
            self.rows.iter().map(|row| (row.second.address_prefix(), row)).collect();
        let (mut all, mut by_call) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for mistake in &shown {
            let call = mistake.place.outermost_call();
            // Each hidden call might cause another such mistake, which is not within it.
            let mut involved = mistake.places().map(Place::outermost_call);
            if involved.any(|other| other != call && by_second.contains_key(other)) {
                return None;
            }
            by_call.entry(call).or_default().push(mistake);
            all.push(mistake.clone());
            if let Some(Row { second, hidden, .. }) = by_second.get(call) {
                all.extend(hidden.iter().map(|twin| mistake.moved(second, twin)));
            }
            if all.len() > MAX_BLOCKS {
                return None;
            }
        }
        let within = |call: &Evaluator| by_call.get(call.address_prefix()).into_iter().flatten();
        let ends_agree = |Row { second, last, .. }: &Row<'a>| {
            within(second).map(|it| it.moved(second, last)).eq(within(last).copied().cloned())
        };
        self.rows.iter().all(ends_agree).then_some(all)
    }
}
