//! Collects one plugin's findings in one root module.

use std::collections::BTreeMap;

use diagnostic::{Finding, Occurrences, Place, Quota, Screen};
use hcl::{Expr, File, Position, Span};
use rustc_hash::FxHashMap;
use terraform::eval::{Blame, Evaluator};

pub struct Findings<'a> {
    kept: Vec<(Finding<'a>, Occurrences<'a>)>,
    screen: &'a dyn Screen,
    by_rule: BTreeMap<String, OfRule<'a>>,
}

struct OfRule<'a> {
    quota: Quota<'a>,
    /// The position of each finding that was kept, by its message and places.
    seen: FxHashMap<(Box<str>, Places), usize>,
}

type Places = Vec<PlaceKey>;

#[derive(PartialEq, Eq, Hash)]
enum PlaceKey {
    At(*const File, Span),
    Absent(&'static str, Position),
}

impl<'a> Findings<'a> {
    pub fn new(screen: &'a dyn Screen) -> Self {
        Self { kept: Vec::new(), screen, by_rule: BTreeMap::new() }
    }

    /// Adds a finding in `module` at each place of the root module that is to blame for it. `expr`
    /// is the expression that it covers, if it covers one.
    pub fn add(&mut self, finding: Finding<'a>, module: &Evaluator<'a>, expr: Option<Expr<'a>>) {
        // A plain run says no more than tflint does.
        let is_explained =
            module.mode().plans() || module.configuration().options().environment.is_some();
        let location = finding.location.in_file().filter(|_| is_explained);
        let blame = || location.map(|at| Blame::new(module, at, expr).in_root(module));
        if module.is_root() {
            self.keep(finding, module, blame().as_ref());
        } else if let Some(expr) = expr
            && module.module().shared(expr.file()).is_some()
        {
            let (blame, mut trails) = (blame(), module.trace(expr));
            if trails.is_empty() && module.mode().plans() {
                trails.extend(blame.as_ref().and_then(Blame::through_arguments));
            }
            for trail in trails {
                let mut blamed =
                    Finding { location: trail[0].into(), fix: None, ..finding.clone() };
                blamed.passed_through(&trail);
                self.keep(blamed, module, blame.as_ref());
            }
        }
    }

    /// The repeats that instances and environments give are dropped, and do not count. With a
    /// `blame`, the finding will say where it holds and what it rests on.
    fn keep(&mut self, finding: Finding<'a>, module: &Evaluator<'a>, blame: Option<&Blame<'a>>) {
        let root = module.root_instance();
        if finding.location.in_file().is_some_and(|at| root.module().is_generated(at.file)) {
            return;
        }
        let first = || OfRule { quota: Quota::new(self.screen), seen: FxHashMap::default() };
        let OfRule { quota, seen } =
            self.by_rule.entry(finding.rule.name.to_string()).or_insert_with(first);
        let places = std::iter::once(&finding.location).chain(finding.callers());
        let places = places.map(|place| match *place {
            Place::At(at) => PlaceKey::At(at.file, at.span),
            Place::Absent { name, start, .. } => PlaceKey::Absent(name, start),
        });
        let identity = (finding.message.clone(), places.collect());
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

    pub fn stopped_rules(&self) -> Vec<String> {
        let stopped = self.by_rule.iter().filter(|(_, rule)| rule.quota.is_exceeded());
        stopped.map(|(name, _)| name.clone()).collect()
    }

    /// `roots` are all that were checked.
    pub fn finish(self, roots: &[Evaluator]) -> Vec<Finding<'a>> {
        let described = self.kept.into_iter().map(|(mut finding, occurrences)| {
            occurrences.describe(&mut finding, roots);
            finding
        });
        described.collect()
    }
}
