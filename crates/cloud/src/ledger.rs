//! Gathers what went wrong in a run, so that one cause is one error however many lookups met it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};

use super::{aws, google};
use crate::common::failure::{Failure, Stop};
use crate::common::provider::Provider;

/// What the user is told at the end of a run.
pub struct Problems {
    /// One for each cause of failure.
    pub errors: Vec<String>,
    /// One for each reason why something was not asked.
    pub notes: Vec<String>,
}

/// A lookup, as messages name it.
pub(crate) struct Call {
    cloud: &'static str,
    operation: String,
    provider: String,
}

#[derive(Default)]
pub(crate) struct Ledger(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// By cloud, cause and remedy.
    failed: BTreeMap<(&'static str, String, &'static str), Affected>,
    /// The providers, by why their resources were skipped.
    skipped: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Default)]
struct Affected {
    operations: BTreeSet<String>,
    providers: BTreeSet<String>,
    details: BTreeSet<String>,
}

impl Call {
    pub(crate) fn new(operation: &str, provider: &Provider) -> Self {
        let (cloud, operation) = match aws::Operation::named(operation) {
            Some(operation) => ("AWS", operation.permission()),
            None if google::Operation::named(operation).is_some() => {
                ("Google Cloud", google::PERMISSION.into())
            }
            None => ("the cloud", operation.into()),
        };
        Self { cloud, operation, provider: provider.to_string() }
    }
}

impl Ledger {
    pub(crate) fn record(&self, call: Call, stop: Stop) {
        let mut entries = self.entries();
        match stop {
            Stop::Nowhere => {}
            Stop::Skipped(reason) => {
                let providers = entries.skipped.entry(reason).or_default();
                providers.insert(call.provider);
            }
            Stop::Failed(Failure { cause, remedy, detail, .. }) => {
                let affected =
                    entries.failed.entry((call.cloud, cause.into_owned(), remedy)).or_default();
                affected.details.extend(detail);
                affected.operations.insert(call.operation);
                affected.providers.insert(call.provider);
            }
        }
    }

    pub(crate) fn problems(&self) -> Problems {
        let entries = self.entries();
        let errors = entries.failed.iter().map(|((cloud, cause, remedy), affected)| {
            let operations = all_of(&affected.operations);
            let providers = first_of(&affected.providers);
            let details = if affected.details.is_empty() {
                String::new()
            } else {
                format!(" ({})", all_of(&affected.details))
            };
            format!(
                "deep_check could not ask {cloud} ({operations}) for {providers}: \
                 {cause}{details}. {remedy}. --no-deep-check lints without the cloud."
            )
        });
        let notes = entries.skipped.iter().map(|(reason, providers)| {
            let providers = first_of(providers);
            format!("deep_check skipped the resources of {providers}: {reason}")
        });
        Problems { errors: errors.collect(), notes: notes.collect() }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().expect("nothing panics with the lock")
    }
}

fn all_of(texts: &BTreeSet<String>) -> String {
    Vec::from_iter(texts.iter().map(String::as_str)).join(", ")
}

fn first_of(providers: &BTreeSet<String>) -> String {
    let first = providers.first().cloned().unwrap_or_default();
    match providers.len() {
        0 | 1 => first,
        count => format!("{first} and {} more", count - 1),
    }
}
