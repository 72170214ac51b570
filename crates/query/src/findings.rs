//! Collects one plugin's findings in one root module.

use std::collections::BTreeMap;

use diagnostic::{Finding, Quota, Screen};
use hcl::{File, Span};
use rustc_hash::FxHashSet;

pub(crate) struct Findings<'a> {
    pub kept: Vec<Finding<'a>>,
    screen: &'a dyn Screen,
    by_rule: BTreeMap<String, OfRule<'a>>,
}

struct OfRule<'a> {
    quota: Quota<'a>,
    /// The message and the places of each finding that was kept.
    seen: FxHashSet<(Box<str>, Places)>,
}

type Places = Vec<(*const File, Span)>;

impl<'a> Findings<'a> {
    pub(crate) fn new(screen: &'a dyn Screen) -> Self {
        Self { kept: Vec::new(), screen, by_rule: BTreeMap::new() }
    }

    /// The repeats that instances of one block give are dropped, and do not count.
    pub(crate) fn add(&mut self, finding: Finding<'a>) {
        let first = || OfRule { quota: Quota::new(self.screen), seen: FxHashSet::default() };
        let OfRule { quota, seen } =
            self.by_rule.entry(finding.rule.name.to_string()).or_insert_with(first);
        let places = std::iter::once(&finding.location).chain(finding.callers());
        let places = places.filter_map(|place| place.in_file());
        let places = places.map(|at| (std::ptr::from_ref(at.file), at.span)).collect();
        let identity = (finding.message.clone(), places);
        if !seen.contains(&identity) && quota.takes(&finding.rule, finding.location) {
            seen.insert(identity);
            self.kept.push(finding);
        }
    }

    pub(crate) fn stopped_rules(&self) -> Vec<String> {
        let stopped = self.by_rule.iter().filter(|(_, rule)| rule.quota.is_exceeded());
        stopped.map(|(name, _)| name.clone()).collect()
    }
}
