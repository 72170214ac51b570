//! One finding for a mistake that several environments share.

use std::sync::Arc;

use hcl::Location;
use terraform::eval::{Blame, Evaluator, Mode};

use crate::diagnostic::{Finding, Label};

/// A longer list of names or places helps nobody.
const MOST_NAMED: usize = 20;

/// Where one mistake was met.
#[derive(Clone, Default)]
pub struct Occurrences<'a> {
    environments: Vec<Arc<str>>,
    /// Whether it was met outside any named environment too.
    is_general: bool,
    /// The values in files of values and units that it reads.
    sources: Vec<Location<'a>>,
    default: Option<&'a str>,
}

impl<'a> Occurrences<'a> {
    /// `blame` has been lifted to `root`. One environment's are added before the next one's.
    pub fn add(&mut self, root: &Evaluator<'a>, blame: &Blame<'a>) {
        match &root.configuration().options().environment {
            Some(name) if self.environments.last() == Some(name) => return,
            Some(name) => self.environments.push(Arc::clone(name)),
            None if self.is_general => return,
            None => self.is_general = true,
        }
        for source in blame.sources(root) {
            if self.sources.len() < MOST_NAMED && !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
        // A finding that a plain run has too keeps its words.
        if !self.is_general || root.mode() == Mode::Plan {
            self.default = self.default.or(blame.default(root));
        }
    }

    /// Says in `finding` which of the environments of `roots` have it, and what it rests on.
    pub fn describe(&self, finding: &mut Finding<'a>, roots: &[Evaluator]) {
        let is_named = |root: &&Evaluator| root.configuration().options().environment.is_some();
        let count = self.environments.len();
        let is_in_some = !self.is_general && count < roots.iter().filter(is_named).count();
        let environments = is_in_some.then(|| {
            let more = (count > MOST_NAMED).then(|| format!(" and {} more", count - MOST_NAMED));
            let names = self.environments[..count.min(MOST_NAMED)].join(", ");
            format!("this holds in {names}{}", more.unwrap_or_default())
        });
        let default = self.default.map(|name| format!("it rests on the default of `{name}`"));
        let help = finding.help.take().map(String::from);
        let clauses: Vec<_> = [help, environments, default].into_iter().flatten().collect();
        finding.help = (!clauses.is_empty()).then(|| clauses.join("; ").into());

        let own = finding.location.in_file();
        let sources = self.sources.iter().filter(|&&source| Some(source) != own);
        let mut labels: Vec<_> = sources.map(|&source| Label::Passed(source.into())).collect();
        if !labels.is_empty() {
            if finding.labels.is_empty() {
                labels.push(Label::Passed(finding.location));
            }
            finding.labels = labels.into_iter().chain(finding.labels.clone()).collect();
        }
    }
}
