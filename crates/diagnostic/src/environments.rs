//! One finding for a mistake that several environments share.

use std::collections::BTreeSet;
use std::sync::Arc;

use hcl::Location;
use terraform::eval::{Blame, Evaluator};

use crate::diagnostic::{Finding, Label};

/// A longer list of names or places helps nobody.
const MOST_NAMED: usize = 20;

/// Where one mistake was met.
#[derive(Clone, Default)]
pub struct Occurrences<'a> {
    environments: BTreeSet<Arc<str>>,
    /// Whether it was met outside any named environment too.
    is_general: bool,
    /// Whether a plain run has it too, and it must keep its words.
    is_plain: bool,
    /// The values in files of values and units that it reads.
    sources: Vec<Location<'a>>,
    default: Option<&'a str>,
}

impl<'a> Occurrences<'a> {
    /// Notes that a run without `--strict` and `--environments` has it.
    pub fn add_plain(&mut self) {
        (self.is_general, self.is_plain) = (true, true);
    }

    /// `blame` has been lifted to `root`.
    pub fn add(&mut self, root: &Evaluator<'a>, blame: &Blame<'a>) {
        match &root.configuration().options().environment {
            Some(name) => _ = self.environments.insert(Arc::clone(name)),
            None => self.is_general = true,
        }
        for source in blame.sources(root) {
            if self.sources.len() < MOST_NAMED && !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
        self.default = self.default.or(blame.default(root)).filter(|_| !self.is_plain);
    }

    /// Says in `finding` which of the environments of `roots` have it, and what it rests on.
    pub fn describe(&self, finding: &mut Finding<'a>, roots: &[Evaluator]) {
        let mut names =
            roots.iter().filter_map(|it| it.configuration().options().environment.as_ref());
        let count = self.environments.len();
        let is_in_some = !self.is_general && names.any(|name| !self.environments.contains(name));
        let environments = is_in_some.then(|| {
            let more = (count > MOST_NAMED).then(|| format!(" and {} more", count - MOST_NAMED));
            let names =
                Vec::from_iter(self.environments.iter().take(MOST_NAMED).cloned()).join(", ");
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
