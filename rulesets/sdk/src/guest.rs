//! The guest's side of the protocol.

use serde::Serialize;
use serde_json::value::RawValue;

use crate::protocol::{
    self, Interests, OptionProblem, Options, Outcome, Report, Request, Settings,
};
use crate::{Context, Host, Rule, Ruleset, ValueTable, address_matches, options};

/// A running ruleset, with the settings that it was last given.
pub struct Guest {
    ruleset: &'static Ruleset,
    settings: Settings,
}

impl Guest {
    pub fn new(ruleset: &'static Ruleset) -> Self {
        let settings = Settings::default();
        Self { ruleset, settings }
    }

    /// Replies to an encoded [`Request`].
    pub fn handle(&mut self, request: &[u8], host: &mut dyn Host) -> Vec<u8> {
        let request = match serde_json::from_slice(request) {
            Ok(request) => request,
            Err(error) => return failure(format!("unsupported request: {error}")),
        };
        let schema = self.ruleset.schema;
        match request {
            Request::Describe {} => success(self.ruleset.manifest()),
            Request::Rules { names: None } => success(self.ruleset.describe(&|_| true)),
            Request::Rules { names: Some(names) } => {
                let wanted = |name: &str| names.iter().any(|wanted| wanted == name);
                success(self.ruleset.describe(&wanted))
            }
            Request::Configure(settings) => {
                self.settings = settings;
                success(self.interests(host))
            }
            Request::Check { addresses, incomplete } => {
                success(self.check(&addresses, incomplete, host))
            }
            Request::SchemaTypes { kind } => {
                success(schema.map_or_else(Vec::new, |schema| (schema.types)(kind)))
            }
            Request::Schema { kind, name } => {
                let json = schema.and_then(|schema| (schema.json)(kind, &name));
                match json.map(RawValue::from_string).transpose() {
                    Ok(json) => success(json),
                    Err(error) => failure(format!("the schema of {name} is not JSON: {error}")),
                }
            }
        }
    }

    fn running_rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.ruleset.rules.iter().filter(|rule| {
            (self.settings.deep_check || !rule.deep)
                && self.settings.enables(rule.name, rule.enabled)
        })
    }

    fn running_tables(&self) -> impl Iterator<Item = &'static ValueTable> {
        (self.ruleset.tables.iter()).filter(|table| self.settings.deep_check || !table.deep)
    }

    fn interests(&self, host: &mut dyn Host) -> Interests {
        let mut interests = Interests::default();
        if let Err(message) = (self.ruleset.validate)(&self.settings.options) {
            let rule = None;
            interests.problems.push(OptionProblem { rule, message });
        }
        let none = Options::new();
        for rule in self.running_rules() {
            let settings = self.settings.rules.get(rule.name);
            let given = settings.map_or(&none, |rule| &rule.options);
            if let Err(message) = options::validate_for(rule, given, host) {
                let rule = Some(rule.name.into());
                interests.problems.push(OptionProblem { rule, message });
            }
            let addresses = rule.addresses.iter().map(|&address| address.into());
            interests.addresses.extend(addresses);
        }
        for table in self.running_tables() {
            interests.addresses.extend(table.addresses(&self.settings));
        }
        interests
    }

    fn check(&self, addresses: &[String], incomplete: bool, host: &mut dyn Host) -> Report {
        let mut ctx = Context::new(host, self.ruleset, &self.settings, addresses, incomplete);
        let present = |pattern: &&str| addresses.iter().any(|a| address_matches(pattern, a));
        for rule in self.running_rules() {
            if rule.addresses.iter().any(present) && !(incomplete && rule.finds_omissions) {
                ctx.run(rule.name, rule.severity, &|| rule.about.into(), &rule.check);
            }
        }
        for table in self.running_tables() {
            table.check(&mut ctx);
        }
        ctx.report
    }
}

fn success(reply: impl Serialize) -> Vec<u8> {
    protocol::encode(&Outcome::Ok(reply))
}

pub(crate) fn failure(reason: String) -> Vec<u8> {
    protocol::encode(&Outcome::<()>::Err(reason))
}
