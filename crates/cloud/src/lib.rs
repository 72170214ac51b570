//! Performs the read-only operations behind `deep_check`. `docs/deep-check.md` is the manual.
//!
//! A plugin names an operation and gets back which of its names exist; credentials never leave this
//! crate. The linted files are untrusted: they choose a region, profile, role or project, each
//! validated as such, but never an endpoint or a program to run.

mod aws;
mod common;
mod google;
mod ledger;
mod progress;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;
use rlint_sdk::CloudLookup;
use terraform::eval::Evaluator;
use tokio::runtime::{self, Runtime};

pub use aws::AwsOptions;
use common::failure::{Failure, Stop};
use common::http::Names;
use common::provider::Provider;
pub use common::tls;
pub use ledger::Problems;
use ledger::{Call, Ledger};
use progress::Progress;

/// The clouds, for one run. Nothing is started or looked up before the first question.
#[derive(Default)]
pub struct Cloud {
    runtime: OnceLock<io::Result<Runtime>>,
    aws: aws::Client,
    google: google::Client,
    ledger: Ledger,
    progress: Progress,
}

/// One plugin's way to the clouds.
pub struct Access {
    pub cloud: Arc<Cloud>,
    pub aws: AwsOptions,
}

type WantedNames<'l> = BTreeSet<&'l str>;
type Answer = Result<Names, Stop>;

/// A lookup without its names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place<'l> {
    operation: &'l str,
    provider: &'l str,
    region: Option<&'l str>,
    project: Option<&'l str>,
}

/// A place, validated and resolved.
enum Target {
    Aws(&'static aws::Operation, Box<aws::Account>),
    Google(google::Question),
}

impl Cloud {
    /// Ends the progress line, and tells what has gone wrong so far.
    pub fn problems(&self) -> Problems {
        self.progress.clear();
        self.ledger.problems()
    }

    /// The threads that wait for answers drive the runtime, so it has none of its own.
    fn wait_for(&self, answers: Vec<impl Future<Output = Answer>>) -> Vec<Answer> {
        if answers.is_empty() {
            return Vec::new();
        }
        let start = || runtime::Builder::new_current_thread().enable_all().build();
        match self.runtime.get_or_init(start) {
            Ok(runtime) => runtime.block_on(join_all(answers)),
            Err(error) => vec![Err(Failure::unreachable(error).into()); answers.len()],
        }
    }

    /// What exists, of at least `names`.
    async fn existing(&self, target: &Target, names: &WantedNames<'_>) -> Answer {
        let _waiting = self.progress.start();
        match target {
            Target::Aws(operation, account) => self.aws.existing(account, operation, names).await,
            Target::Google(question) => Ok(self.google.enabled(question).await?),
        }
    }
}

impl Drop for Cloud {
    fn drop(&mut self) {
        // Dropping it would wait for a name lookup that has timed out.
        if let Some(Ok(runtime)) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl query::Cloud for Access {
    fn existing(&self, module: &Evaluator, lookups: &[CloudLookup]) -> Vec<Option<Vec<String>>> {
        let mut batches = BTreeMap::<_, WantedNames>::new();
        for lookup in lookups {
            let names = batches.entry(Place::of(lookup)).or_default();
            names.extend(lookup.names.iter().map(String::as_str));
        }
        let found = self.ask(module, &batches);
        let answer = |lookup: &CloudLookup| {
            let existing = found.get(&Place::of(lookup))?;
            let names = lookup.names.iter().filter(|name| existing.contains(*name));
            Some(names.cloned().collect())
        };
        lookups.iter().map(answer).collect()
    }
}

impl Access {
    /// Asks in all places at once. Why one has no answer goes in the ledger.
    fn ask<'l>(
        &self,
        module: &Evaluator,
        batches: &BTreeMap<Place<'l>, WantedNames>,
    ) -> BTreeMap<Place<'l>, Names> {
        let cloud = &*self.cloud;
        let (mut calls, mut answers) = (Vec::new(), Vec::new());
        let created_projects = LazyCell::new(|| google::created_projects(module));
        let takes_outside_values = LazyCell::new(|| module.takes_outside_values());
        let record = |call, stop: Stop| match stop {
            Stop::Failed(failure) if *takes_outside_values => {
                cloud.ledger.record(call, failure.without_values().into());
            }
            _ => cloud.ledger.record(call, stop),
        };
        for (&place, names) in batches {
            let provider = Provider::find(module, place.provider);
            let call = Call::new(place.operation, &provider);
            match self.target(place, &provider, module, &created_projects) {
                Ok(target) => {
                    calls.push((place, call));
                    answers.push(async move { cloud.existing(&target, names).await });
                }
                Err(stop) => record(call, stop),
            }
        }
        let mut found = BTreeMap::new();
        for ((place, call), answer) in calls.into_iter().zip(cloud.wait_for(answers)) {
            match answer {
                Ok(names) => _ = found.insert(place, names),
                Err(stop) => record(call, stop),
            }
        }
        found
    }

    fn target(
        &self,
        place: Place,
        provider: &Provider,
        module: &Evaluator,
        created_projects: &impl Deref<Target = HashSet<google::Project>>,
    ) -> Result<Target, Stop> {
        if let Some(operation) = aws::Operation::named(place.operation) {
            let account = aws::Account::new(provider, &self.aws, place.region)?;
            return Ok(Target::Aws(operation, account.into()));
        }
        let Some(operation) = google::Operation::named(place.operation) else {
            let remedy = "Upgrade rlint, or tell the plugin's author";
            return Err(Failure::new("rlint has no such operation", remedy).into());
        };
        if !module.is_root() {
            // A finding on a whole resource of a called module is never reported.
            return Err(Stop::Nowhere);
        }
        google::Question::new(operation, provider, place.project, created_projects)
            .map(Target::Google)
    }
}

impl<'l> Place<'l> {
    fn of(lookup: &'l CloudLookup) -> Self {
        Self {
            operation: &lookup.operation,
            provider: &lookup.provider,
            region: lookup.region.as_deref(),
            project: lookup.project.as_deref(),
        }
    }
}
