//! Collects one plugin's findings in one root module.

use std::collections::BTreeMap;

use diagnostic::{Finding, Occurrences, Quota, Screen};
use hcl::{File, Span};
use rustc_hash::FxHashMap;
use terraform::eval::{Blame, Evaluator};

pub(crate) struct Findings<'a> {
    kept: Vec<(Finding<'a>, Occurrences<'a>)>,
    screen: &'a dyn Screen,
    by_rule: BTreeMap<String, OfRule<'a>>,
}

struct OfRule<'a> {
    quota: Quota<'a>,
    /// The position of each finding that was kept, by its message and places.
    seen: FxHashMap<(Box<str>, Places), usize>,
}

type Places = Vec<(*const File, Span)>;

impl<'a> Findings<'a> {
    pub(crate) fn new(screen: &'a dyn Screen) -> Self {
        Self { kept: Vec::new(), screen, by_rule: BTreeMap::new() }
    }

    pub(crate) fn last(&self) -> Option<&Finding<'a>> {
        self.kept.last().map(|(finding, _)| finding)
    }

    /// The repeats that instances and environments give are dropped, and do not count. With a
    /// `blame`, the finding will say where it holds and what it rests on.
    pub(crate) fn add(
        &mut self,
        finding: Finding<'a>,
        module: &Evaluator<'a>,
        blame: Option<&Blame<'a>>,
    ) {
        let root = module.root_instance();
        if finding.location.in_file().is_some_and(|at| root.module().is_generated(at.file)) {
            return;
        }
        let first = || OfRule { quota: Quota::new(self.screen), seen: FxHashMap::default() };
        let OfRule { quota, seen } =
            self.by_rule.entry(finding.rule.name.to_string()).or_insert_with(first);
        let places = std::iter::once(&finding.location).chain(finding.callers());
        let places = places.filter_map(|place| place.in_file());
        let places = places.map(|at| (std::ptr::from_ref(at.file), at.span)).collect();
        let identity = (finding.message.clone(), places);
        let position = match seen.get(&identity) {
            Some(&position) => position,
            None if quota.takes(&finding.rule, finding.location) => {
                seen.insert(identity, self.kept.len());
                self.kept.push((finding, Occurrences::default()));
                self.kept.len() - 1
            }
            None => return,
        };
        match blame {
            Some(blame) => self.kept[position].1.add(root, blame),
            None => self.kept[position].1.add_plain(),
        }
    }

    pub(crate) fn stopped_rules(&self) -> Vec<String> {
        let stopped = self.by_rule.iter().filter(|(_, rule)| rule.quota.is_exceeded());
        stopped.map(|(name, _)| name.clone()).collect()
    }

    /// `roots` are all that were checked.
    pub(crate) fn finish(self, roots: &[Evaluator]) -> Vec<Finding<'a>> {
        let described = self.kept.into_iter().map(|(mut finding, occurrences)| {
            occurrences.describe(&mut finding, roots);
            finding
        });
        described.collect()
    }
}
