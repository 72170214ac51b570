//! Performs the read-only operations behind `deep_check`. `docs/deep-check.md` is the manual.
//!
//! A guest names an operation and gets back which of its names exist; credentials never leave this
//! module. The linted files are untrusted: they choose a region, profile, role or project, each
//! validated as such, but never an endpoint or a program to run.

mod aws;
mod failure;
mod google;
mod http;
mod ledger;
mod memo;
mod progress;
mod provider;

use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;
use rlint_sdk::CloudLookup;
use terraform::eval::Evaluator;
use tokio::runtime::{self, Runtime};

use crate::report::Report;
pub(crate) use aws::Options as AwsOptions;
use failure::{Failure, Stop};
use ledger::{Call, Ledger};
use progress::Progress;
use provider::Provider;

/// The clouds, for one run. Nothing is started or looked up before the first question.
#[derive(Default)]
pub struct Cloud {
    runtime: OnceLock<Result<Runtime, Failure>>,
    aws: aws::Client,
    google: google::Client,
    ledger: Ledger,
    progress: Progress,
}

/// One plugin's way to the clouds.
pub(crate) struct Access {
    pub cloud: Arc<Cloud>,
    pub aws: AwsOptions,
}

/// Where to look, and with which operation.
enum Target {
    Aws(&'static aws::Operation, Box<aws::Account>),
    Google(google::Project),
}

impl Cloud {
    /// Ends the progress line, and gives one error for each cause of failure so far and one note
    /// for each reason why something was not asked.
    pub fn report(&self) -> Report {
        self.progress.clear();
        self.ledger.report()
    }

    /// The threads that wait for answers drive it, so it has none of its own.
    fn runtime(&self) -> Result<&Runtime, Failure> {
        let start = || {
            let runtime = runtime::Builder::new_current_thread().enable_all().build();
            runtime.map_err(Failure::unreachable)
        };
        (self.runtime.get_or_init(start).as_ref()).map_err(Failure::clone)
    }

    async fn existing(&self, target: &Target, names: &[String]) -> Result<Vec<String>, Failure> {
        let _waiting = self.progress.start();
        let exists = async |name: &String| match target {
            Target::Aws(operation, account) => self.aws.has(account, operation, name).await,
            Target::Google(project) => self.google.is_enabled(project, name).await,
        };
        let mut existing = Vec::new();
        for (name, exists) in names.iter().zip(join_all(names.iter().map(exists)).await) {
            existing.extend(exists?.then(|| name.clone()));
        }
        Ok(existing)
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
        let cloud = &*self.cloud;
        let mut answers = vec![None; lookups.len()];
        let mut questions = Vec::new();
        for (lookup, answer) in lookups.iter().zip(&mut answers) {
            let provider = Provider::find(module, &lookup.provider);
            let call = Call::new(&lookup.operation, &provider);
            match self.target(lookup, &provider, module) {
                Ok(target) => questions.push((call, target, &lookup.names, answer)),
                Err(stop) => cloud.ledger.record(call, stop),
            }
        }
        if questions.is_empty() {
            return answers;
        }
        let asked = (questions.iter()).map(|(_, target, names, _)| cloud.existing(target, names));
        let results = match cloud.runtime() {
            Ok(runtime) => runtime.block_on(join_all(asked)),
            Err(failure) => vec![Err(failure); questions.len()],
        };
        for ((call, .., answer), result) in questions.into_iter().zip(results) {
            match result {
                Ok(existing) => *answer = Some(existing),
                Err(failure) => cloud.ledger.record(call, failure.into()),
            }
        }
        answers
    }
}

impl Access {
    fn target(
        &self,
        lookup: &CloudLookup,
        provider: &Provider,
        module: &Evaluator,
    ) -> Result<Target, Stop> {
        if let Some(operation) = aws::Operation::named(&lookup.operation) {
            let account = aws::Account::new(provider, &self.aws, lookup.region.as_deref())?;
            Ok(Target::Aws(operation, account.into()))
        } else if lookup.operation == google::OPERATION {
            // A finding on a whole resource of a called module is never reported.
            if !module.is_root() {
                return Err(Stop::Nowhere);
            }
            google::Project::new(provider, lookup.project.as_deref()).map(Target::Google)
        } else {
            let remedy = "Upgrade rlint, or tell the plugin's author";
            Err(Failure::new("rlint has no such operation", remedy).into())
        }
    }
}

/// An environment variable that is set and not empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
