//! Running a pattern's automaton over a text, paying for each step.
//!
//! The crate's own searches can be neither stopped nor measured, and their worst case (states times
//! groups times bytes, again for each match) is so far above the usual one that charging for it
//! would refuse real patterns. So this follows all threads of the crate's automaton in step, in
//! their order of preference, and counts. The count depends on the pattern and the text alone.

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

use super::Pattern;
use crate::value::{Budget, Result};

/// What visiting one state costs.
const STEP: usize = 3;

/// The bytes at which a match may start, so that the text between matches is passed quickly.
#[derive(Debug)]
pub(super) struct FirstBytes([bool; 256]);

impl FirstBytes {
    pub(super) fn of(automaton: &NFA) -> Self {
        let mut bytes = [false; 256];
        let mut seen = vec![false; automaton.states().len()];
        let mut pending = vec![automaton.start_anchored()];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut seen[id], true) {
                continue;
            }
            let mut allow = |start: u8, end: u8| bytes[start.into()..=end.into()].fill(true);
            match automaton.state(id) {
                State::ByteRange { trans } => allow(trans.start, trans.end),
                State::Sparse(sparse) => {
                    sparse.transitions.iter().for_each(|range| allow(range.start, range.end));
                }
                State::Dense(_) | State::Match { .. } => return Self([true; 256]),
                State::Look { next, .. } | State::Capture { next, .. } => pending.push(*next),
                State::Union { alternates } => pending.extend(alternates),
                State::BinaryUnion { alt1, alt2 } => pending.extend([alt1, alt2]),
                State::Fail => {}
            }
        }
        Self(bytes)
    }
}

/// One match and its groups.
pub(in crate::functions) struct Match<'t> {
    text: &'t str,
    /// The start and the end of each group, from group 0.
    slots: Vec<Option<usize>>,
}

impl<'t> Match<'t> {
    pub(crate) fn start(&self) -> usize {
        self.slots[0].expect("every match passes the start of group 0")
    }

    pub(crate) fn end(&self) -> usize {
        self.slots[1].expect("every match passes the end of group 0")
    }

    /// Nothing if there is no such group, or it took no part in the match.
    pub(crate) fn group(&self, index: usize) -> Option<&'t str> {
        let bounds = self.slots.chunks_exact(2).nth(index)?;
        self.text.get(bounds[0]?..bounds[1]?)
    }
}

/// A way through the automaton.
#[derive(Clone, Copy)]
struct Thread {
    state: StateID,
    /// The index of its latest [`Bound`], or [`NO_BOUND`].
    bound: usize,
}

/// A place where a thread entered or left a group. Threads share their earlier ones, so that a
/// step takes no longer with more groups.
struct Bound {
    slot: usize,
    at: usize,
    earlier: usize,
}

const NO_BOUND: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    AnyMatch,
    /// The leftmost and preferred one, with its groups.
    BestMatch,
}

pub(in crate::functions) struct Matches<'a, 't> {
    pattern: &'a Pattern,
    text: &'t str,
    budget: &'a Budget,
    /// Where the next search starts; nothing after the last.
    from: Option<usize>,
    previous_end: Option<usize>,
    /// For each state, the last round that reached it. A round handles one place in the text.
    reached: Vec<usize>,
    round: usize,
    bounds: Vec<Bound>,
    /// The threads that have come to the current place, best first, and those for the next.
    threads: Vec<Thread>,
    survivors: Vec<Thread>,
    pending: Vec<Thread>,
}

impl<'a, 't> Matches<'a, 't> {
    pub(super) fn new(pattern: &'a Pattern, text: &'t str, budget: &'a Budget) -> Self {
        Self {
            pattern,
            text,
            budget,
            from: Some(0),
            previous_end: None,
            reached: Vec::new(),
            round: 0,
            bounds: Vec::new(),
            threads: Vec::new(),
            survivors: Vec::new(),
            pending: Vec::new(),
        }
    }

    pub(super) fn exist(mut self) -> Result<bool> {
        Ok(self.search(0, Goal::AnyMatch)?.is_some())
    }

    fn next_match(&mut self) -> Result<Option<Match<'t>>> {
        while let Some(from) = self.from.take() {
            let Some(thread) = self.search(from, Goal::BestMatch)? else { break };
            let found = self.groups_of(thread)?;
            let end = found.end();
            self.from = if found.start() < end {
                Some(end)
            } else {
                self.text[end..].chars().next().map(|next| end + next.len_utf8())
            };
            // Go leaves out an empty match just after another match.
            if self.previous_end.replace(end) != Some(end) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn groups_of(&self, thread: Thread) -> Result<Match<'t>> {
        let count = self.pattern.automaton.group_info().slot_len();
        self.budget.charge(Budget::ELEMENT + count)?;
        let mut slots = vec![None; count];
        let mut index = thread.bound;
        while let Some(bound) = self.bounds.get(index) {
            slots[bound.slot].get_or_insert(bound.at);
            index = bound.earlier;
        }
        Ok(Match { text: self.text, slots })
    }

    /// The thread that matches from `at` or later.
    fn search(&mut self, mut at: usize, goal: Goal) -> Result<Option<Thread>> {
        let automaton = &self.pattern.automaton;
        if self.reached.is_empty() {
            self.budget.charge(automaton.states().len() / 4)?;
            self.reached = vec![0; automaton.states().len()];
        }
        let is_anchored = automaton.is_always_start_anchored();
        let mut found = None;
        self.threads.clear();
        while at <= self.text.len() {
            let may_start = found.is_none() && (at == 0 || !is_anchored);
            if self.threads.is_empty() {
                if !may_start {
                    break;
                }
                self.bounds.clear();
                if !is_anchored {
                    at = self.next_possible_start(at)?;
                }
            }
            if may_start && self.text.is_char_boundary(at) {
                self.threads.push(Thread { state: automaton.start_anchored(), bound: NO_BOUND });
            }
            found = self.advance(at, goal)?.or(found);
            if goal == Goal::AnyMatch && found.is_some() {
                break;
            }
            at += 1;
        }
        Ok(found)
    }

    fn next_possible_start(&self, at: usize) -> Result<usize> {
        let FirstBytes(may_start) = &self.pattern.first_bytes;
        let rest = self.text.as_bytes()[at..].iter();
        let skipped = rest.take_while(|&&byte| !may_start[usize::from(byte)]).count();
        self.budget.charge_done(skipped / 4)?;
        Ok(at + skipped)
    }

    /// Takes every thread over the byte at `at`. One that matches ends all that are worse.
    fn advance(&mut self, at: usize, goal: Goal) -> Result<Option<Thread>> {
        let (automaton, text) = (&self.pattern.automaton, self.text.as_bytes());
        let (mut cost, mut found) = (STEP, None);
        self.round += 1;
        self.pending.extend(self.threads.drain(..).rev());
        while let Some(thread) = self.pending.pop() {
            cost += STEP;
            if std::mem::replace(&mut self.reached[thread.state], self.round) == self.round {
                continue;
            }
            let moved_to = |state| Thread { state, ..thread };
            match automaton.state(thread.state) {
                State::ByteRange { trans } => {
                    if trans.matches(text, at) {
                        self.survivors.push(moved_to(trans.next));
                    }
                }
                State::Sparse(sparse) => {
                    cost += sparse.transitions.len() / 4;
                    self.survivors.extend(sparse.matches(text, at).map(moved_to));
                }
                State::Dense(dense) => self.survivors.extend(dense.matches(text, at).map(moved_to)),
                State::Look { look, next } => {
                    if automaton.look_matcher().matches(*look, text, at) {
                        self.pending.push(moved_to(*next));
                    }
                }
                State::Union { alternates } => {
                    self.pending.extend(alternates.iter().rev().copied().map(moved_to));
                }
                State::BinaryUnion { alt1, alt2 } => {
                    self.pending.extend([moved_to(*alt2), moved_to(*alt1)]);
                }
                State::Capture { next, .. } if goal == Goal::AnyMatch => {
                    self.pending.push(moved_to(*next));
                }
                State::Capture { next, slot, .. } => {
                    cost += size_of::<Bound>();
                    self.pending.push(Thread { state: *next, bound: self.bounds.len() });
                    self.bounds.push(Bound { slot: slot.as_usize(), at, earlier: thread.bound });
                }
                State::Fail => {}
                State::Match { .. } => {
                    found = Some(thread);
                    cost += self.pending.len();
                    self.pending.clear();
                }
            }
        }
        std::mem::swap(&mut self.threads, &mut self.survivors);
        self.budget.charge_done(cost)?;
        Ok(found)
    }
}

impl<'t> Iterator for Matches<'_, 't> {
    type Item = Result<Match<'t>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_match().transpose()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{compile, translate};
    use super::*;

    fn patterns() -> impl Strategy<Value = String> {
        let atom = r"a|b|ab|é|\.|\[ab\]|\[\^a\]|\\w|\\b|\\B|\^|\$|\(\?m:[\^$]\)|\(\?i:A\)|\(\)";
        let repetition = r"\*\??|\+\??|\?\??|\{2\}|\{0,2\}|\{0\}";
        atom.prop_recursive(4, 16, 2, move |inner| {
            prop_oneof![
                (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a}{b}")),
                (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a}|{b})")),
                (inner, "(\\?:)?", repetition).prop_map(|(a, kind, r)| format!("({kind}{a}){r}")),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn matches_and_groups_are_those_of_the_regex_crate(source in patterns(), text in "[aabé \n]{0,10}") {
            let (pattern, budget) = (compile(&source).unwrap(), Budget::default());
            let oracle = regex::Regex::new(&translate(&source).unwrap().text).unwrap();
            let groups = 0..=pattern.names.len();
            let expected = Vec::from_iter(oracle.captures_iter(&text).map(|found| {
                let group = |index| found.get(index).map(|group| group.as_str());
                (found.get_match().start(), Vec::from_iter(groups.clone().map(group)))
            }));
            let actual = Vec::from_iter(pattern.find_all(&text, &budget).map(Result::unwrap).map(|found| {
                (found.start(), Vec::from_iter(groups.clone().map(|index| found.group(index))))
            }));
            prop_assert_eq!(pattern.is_match(&text), Some(!expected.is_empty()));
            prop_assert_eq!(actual, expected);
        }
    }
}
