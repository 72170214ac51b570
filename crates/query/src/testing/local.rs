//! A ruleset that runs in the test's own process, and an account for it to ask.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rlint_sdk::protocol::{self, Interests, Outcome, Report, Request};
use rlint_sdk::{CloudLookup, Guest, Host};
use terraform::eval::Evaluator;

use super::Test;
use crate::{Cloud, NoModule, Plugin, Problem, World};

pub(super) struct Local<'t> {
    test: &'t Test,
    guest: RefCell<Guest>,
    addresses: Vec<String>,
}

impl<'t> Local<'t> {
    /// Fails with what is wrong with the options.
    pub(super) fn start(test: &'t Test) -> Result<Self, Vec<String>> {
        let (ruleset, settings) = (test.ruleset, &test.settings);
        assert!(ruleset.tables_are_sorted(), "sort each table's rows by resource type");
        let mut guest = Guest::new(ruleset);
        let request = protocol::encode(&Request::Configure(settings.clone()));
        let reply = protocol::decode(&guest.handle(&request, &mut NoModule));
        let Interests { addresses, problems } = reply.map_err(|reason| vec![reason])?;
        if !problems.is_empty() {
            return Err(problems.into_iter().map(|problem| problem.message).collect());
        }
        let guest = RefCell::new(guest);
        Ok(Self { test, guest, addresses })
    }
}

impl Plugin for Local<'_> {
    type Error = String;

    fn addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check(&self, request: &Request, host: &mut dyn Host) -> Outcome<Report> {
        let mut guest = self.guest.borrow_mut();
        protocol::decode(&guest.handle(&protocol::encode(request), host))
    }

    fn error(&self, (Problem::Failed(reason) | Problem::Malformed(reason)): Problem) -> String {
        reason
    }

    fn world(&self) -> World<'_> {
        World { today: self.test.today.as_deref(), cloud: Some(&self.test.account) }
    }
}

/// The names that each operation finds.
#[derive(Clone, Default)]
pub(super) struct Account(pub BTreeMap<String, Vec<String>>);

impl Cloud for Account {
    fn existing(&self, _: &Evaluator, lookups: &[CloudLookup]) -> Vec<Option<Vec<String>>> {
        let answer = |lookup: &CloudLookup| {
            let existing = self.0.get(&lookup.operation)?;
            let found = lookup.names.iter().filter(|name| existing.contains(name));
            Some(found.cloned().collect())
        };
        lookups.iter().map(answer).collect()
    }
}
