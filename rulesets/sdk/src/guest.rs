//! The guest's side of the protocol.

use serde::Serialize;
use serde_json::value::RawValue;

use crate::plan::{self, Plan};
use crate::protocol::{
    self, AllInterests, OptionProblem, Options, Outcome, Report, Request, Settings, ValueLimits,
};
use crate::rule::Check;
use crate::values::running::RunningTable;
use crate::{Context, Host, Rule, Ruleset, address_matches, options};

/// A running ruleset, with the settings that it was last given.
pub struct Guest {
    ruleset: &'static Ruleset,
    settings: Settings,
    /// Those that run under the settings.
    rules: Vec<&'static Rule>,
    tables: Vec<RunningTable>,
}

impl Guest {
    pub fn new(ruleset: &'static Ruleset) -> Self {
        Self::with(ruleset, Settings::default())
    }

    fn with(ruleset: &'static Ruleset, settings: Settings) -> Self {
        let rules = ruleset.all_rules().filter(|rule| settings.runs(rule)).collect();
        let tables = ruleset.tables.iter().filter(|table| settings.deep_check || !table.deep);
        Self { ruleset, rules, tables: tables.map(RunningTable::new).collect(), settings }
    }

    /// Replies to an encoded [`Request`].
    pub fn handle(&mut self, request: &[u8], host: &mut dyn Host) -> Vec<u8> {
        let request = match serde_json::from_slice(request) {
            Ok(request) => request,
            Err(error) => return failure(format!("unsupported request: {error}")),
        };
        let schema = self.ruleset.schema;
        match request {
            Request::Describe {} => success(self.ruleset.description()),
            Request::Rules { names: None } => success(self.ruleset.described_rules(&|_| true)),
            Request::Rules { names: Some(names) } => {
                let wanted = |name: &str| names.iter().any(|wanted| wanted == name);
                success(self.ruleset.described_rules(&wanted))
            }
            Request::ValueLimits { rule } => match self.value_limits(&rule) {
                Ok(limits) => success(limits),
                Err(error) => failure(format!("malformed constraint: {error}")),
            },
            Request::Configure(settings) => {
                *self = Self::with(self.ruleset, settings);
                success(self.interests(host))
            }
            Request::Check { addresses, incomplete } => {
                success(self.check(&addresses, incomplete, host))
            }
            Request::CheckPlan { .. } if cfg!(feature = "without-plans") => {
                failure("it was built without its rules about plans".into())
            }
            Request::CheckPlan { addresses } => success(self.check_plan(&addresses, host)),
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

    fn value_limits(&self, rule: &str) -> serde_json::Result<Vec<ValueLimits>> {
        let mut limits = Vec::new();
        for table in self.ruleset.tables {
            for row in table.rows().filter(|row| row.rule == rule) {
                limits.push(table.limits(&row)?);
            }
        }
        Ok(limits)
    }

    fn interests(&self, host: &mut dyn Host) -> AllInterests {
        let counts_no_instances = self.ruleset.counts_no_instances;
        let mut all = AllInterests { counts_no_instances, ..AllInterests::default() };
        let interests = &mut all.of_modules;
        if let Err(message) = (self.ruleset.validate)(&self.settings.options) {
            let rule = None;
            interests.problems.push(OptionProblem { rule, message });
        }
        let none = Options::new();
        for rule in &self.rules {
            let settings = self.settings.rules.get(rule.name);
            let given = settings.map_or(&none, |rule| &rule.options);
            if let Err(message) = options::validate_for(rule, given, host) {
                let rule = Some(rule.name.into());
                interests.problems.push(OptionProblem { rule, message });
            }
            let addresses = rule.addresses.iter().map(|&address| address.into());
            match rule.check {
                Check::Module(_) => interests.addresses.extend(addresses),
                Check::Plan(_) => all.plan_addresses.extend(addresses),
            }
        }
        for running in &self.tables {
            interests.addresses.extend(running.table.addresses(&self.settings));
        }
        all.plan_addresses.sort();
        all.plan_addresses.dedup();
        all
    }

    fn check(&self, addresses: &[String], incomplete: bool, host: &mut dyn Host) -> Report {
        let mut ctx = Context::new(host, self.ruleset, &self.settings, addresses, incomplete);
        for rule in &self.rules {
            if let Check::Module(check) = rule.check
                && has_blocks(rule, addresses)
                && !(incomplete && rule.finds_omissions)
            {
                ctx.run(rule.name, rule.severity, &|| rule.about.into(), &check);
            }
        }
        for table in &self.tables {
            table.check(&mut ctx);
        }
        ctx.report
    }

    fn check_plan(&self, addresses: &[String], host: &mut dyn Host) -> plan::Report {
        let mut plan =
            Plan::new(Context::new(host, self.ruleset, &self.settings, addresses, false));
        for rule in &self.rules {
            if let Check::Plan(Some(check)) = rule.check
                && has_blocks(rule, addresses)
            {
                plan.run(rule, check);
            }
        }
        plan.finish()
    }
}

fn has_blocks(rule: &Rule, addresses: &[String]) -> bool {
    rule.addresses.iter().any(|pattern| addresses.iter().any(|it| address_matches(pattern, it)))
}

fn success(reply: impl Serialize) -> Vec<u8> {
    protocol::encode(&Outcome::Ok(reply))
}

pub(crate) fn failure(reason: String) -> Vec<u8> {
    protocol::encode(&Outcome::<()>::Err(reason))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ValueTable;
    use crate::protocol::DescribedRule;
    use crate::{RuleInfo, Severity};

    struct Silent;

    impl Host for Silent {
        fn ask(&mut self, _: &[u8]) -> Vec<u8> {
            unreachable!("describing rules asks nothing")
        }
    }

    #[test]
    fn the_reply_says_which_rules_read_one_value() {
        static RULESET: Ruleset = Ruleset::new("x", "1")
            .rules(&[
                Rule::new("declared", Severity::Error, |_| {}).reads_one_value(),
                Rule::new("x_invalid_y", Severity::Error, |_| {}),
            ])
            .tables(&[ValueTable::new("x_a\tsize\trow\t{}")])
            .retired("gone");
        let reply = Guest::new(&RULESET).handle(br#"{"rules":{"names":null}}"#, &mut Silent);
        let rules: Vec<DescribedRule> = protocol::decode(&reply).unwrap();
        let flags = Vec::from_iter(rules.iter().map(|it| (&*it.info.name, it.reads_one_value)));
        let expected = [("declared", true), ("gone", false), ("row", true), ("x_invalid_y", false)];
        assert_eq!(flags, expected);
        // An older host reads the same reply.
        assert_eq!(protocol::decode::<Vec<RuleInfo>>(&reply), Ok(RULESET.describe(&|_| true)));
    }
}
