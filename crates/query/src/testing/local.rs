//! A ruleset that runs in the test's own process, and an account for it to ask.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rlint_sdk::protocol::{self, AllInterests, Interests, Outcome, Report, Request};
use rlint_sdk::{CloudLookup, Guest, Host, plan};
use terraform::eval::{AttributeSchema, Evaluator, Planned, Schemas};
use terraform::value::{Text, Type};
use terraform::{Block, Module};

use super::Test;
use crate::{Cloud, NoModule, PlanRule, Plugin, Problem, World};

pub(super) struct Local<'t> {
    test: &'t Test,
    guest: RefCell<Guest>,
    addresses: Vec<String>,
    plan_addresses: Vec<String>,
    counts_no_instances: bool,
}

impl<'t> Local<'t> {
    /// Fails with what is wrong with the options.
    pub(super) fn start(test: &'t Test) -> Result<Self, Vec<String>> {
        let (ruleset, mut settings) = (test.ruleset, test.settings.clone());
        for (name, preset) in ruleset.description().plan_rules {
            if preset == plan::Preset::Default && !settings.disabled_by_default {
                settings.rules.entry(name).or_default().enabled = true;
            }
        }
        assert!(ruleset.tables_are_sorted(), "sort each table's rows by resource type");
        let mut guest = Guest::new(ruleset);
        let request = protocol::encode(&Request::Configure(settings));
        let reply = protocol::decode(&guest.handle(&request, &mut NoModule));
        let AllInterests { of_modules, plan_addresses, counts_no_instances, .. } =
            reply.map_err(|reason| vec![reason])?;
        let Interests { addresses, problems } = of_modules;
        if !problems.is_empty() {
            return Err(problems.into_iter().map(|problem| problem.message).collect());
        }
        let guest = RefCell::new(guest);
        Ok(Self { test, guest, addresses, plan_addresses, counts_no_instances })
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

    fn plan_addresses(&self) -> &[String] {
        &self.plan_addresses
    }

    fn counts_no_instances(&self) -> bool {
        self.counts_no_instances
    }

    fn check_plan(&self, request: &Request, host: &mut dyn Host) -> Outcome<plan::Report> {
        protocol::decode(&self.guest.borrow_mut().handle(&protocol::encode(request), host))
    }

    fn plan_rule(&self, name: &str) -> Option<PlanRule> {
        self.test.ruleset.described_rules(&|it| it == name).first().map(PlanRule::from)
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

/// A test has no provider's schema, so every argument that is written is planned as it is.
pub(super) struct NoSchema;

impl Schemas for NoSchema {
    fn attribute(&self, _: &Module, block: &Block, name: &str) -> Option<AttributeSchema> {
        let planned = Planned::AsWritten;
        block.has(name).then_some(AttributeSchema { ty: Type::Any, is_sensitive: false, planned })
    }

    fn names(&self, _: &Module, _: &Block) -> Option<Vec<Text>> {
        None
    }
}
