//! The limit on one rule's findings in one module.

use crate::diagnostic::Place;
use crate::rule::RuleInfo;

/// Knows which of a module's findings reach the report.
pub trait Screen {
    /// How many of one rule's may.
    fn limit(&self) -> usize;

    /// Whether no comment or filter hides a finding.
    fn shows(&self, rule: &RuleInfo, place: Place) -> bool;
}

/// Hides nothing, and has no limit.
impl Screen for () {
    fn limit(&self) -> usize {
        usize::MAX
    }

    fn shows(&self, _: &RuleInfo, _: Place) -> bool {
        true
    }
}

/// Counts a rule's findings as it makes them, so that it can stop. Hidden ones do not count.
pub struct Quota<'a> {
    screen: &'a dyn Screen,
    taken: usize,
    /// Few rules come near the limit, so the screen is not asked before that many are taken.
    unscreened: Vec<Place<'a>>,
    shown: usize,
}

impl<'a> Quota<'a> {
    pub fn new(screen: &'a dyn Screen) -> Self {
        Self { screen, taken: 0, unscreened: Vec::new(), shown: 0 }
    }

    /// Counts a finding, and says whether to keep it.
    pub fn takes(&mut self, rule: &RuleInfo, place: Place<'a>) -> bool {
        let screen = self.screen;
        if self.refuses(rule, place) {
            return false;
        }
        if self.taken < screen.limit() {
            self.taken += 1;
            self.unscreened.push(place);
            return true;
        }
        self.shown += 1 + self.unscreened.drain(..).filter(|&it| screen.shows(rule, it)).count();
        !self.is_exceeded()
    }

    /// Whether no more findings at `place` will be kept or counted.
    pub fn refuses(&self, rule: &RuleInfo, place: Place) -> bool {
        self.is_exceeded() || (self.taken == self.screen.limit() && !self.screen.shows(rule, place))
    }

    /// Whether a finding that would be shown was not kept.
    pub fn is_exceeded(&self) -> bool {
        self.shown > self.screen.limit()
    }
}
