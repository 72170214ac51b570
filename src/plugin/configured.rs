//! A plugin under one config.

use std::sync::{Arc, OnceLock};

use cloud::{Access, AwsOptions};
use query::{PlanRule, Problem, World};
use rlint_sdk::protocol::{
    self, AllInterests, DescribedRule, OptionProblem, Options, Report, Request, Settings,
};
use rlint_sdk::{Host, plan};
use serde_json::Value;

use super::grant::Grant;
use super::loaded::Configuration;
use super::{Error, Fault, Plugin};

pub struct Configured {
    plugin: Arc<Plugin>,
    settings: Settings,
    /// Those, as they are sent.
    configuration: Configuration,
    /// Patterns of the blocks that it cares about.
    addresses: Vec<String>,
    plan_addresses: Vec<String>,
    counts_no_instances: bool,
    /// Described when one of them first finds something.
    plan_rules: OnceLock<Vec<PlanRule>>,
    /// Whether the user did not enable it, so that it has only its rules about plans.
    pub(super) is_implied: bool,
    /// Mistakes in the options. With any, the plugin checks nothing.
    pub problems: Vec<OptionProblem>,
    /// Remarks for standard error.
    pub notes: Vec<String>,
    access: Option<Access>,
}

impl Plugin {
    /// Applies a config. `settings.options` holds the plugin's own keys.
    pub fn configure(self: &Arc<Self>, mut settings: Settings) -> Result<Configured, Error> {
        let (mut problems, mut notes) = (Vec::new(), Vec::new());
        let asked_for = self.take_cloud_options(&mut settings.options);
        let asked_for = asked_for.unwrap_or_else(|message| {
            problems.push(OptionProblem { rule: None, message });
            None
        });
        let access = match (asked_for, &self.grant) {
            (None, _) | (_, Grant::Off) => None,
            (Some(aws), Grant::Given(cloud)) => Some(Access { cloud: cloud.clone(), aws }),
            (Some(_), Grant::Withheld) => {
                notes.push(format!(
                    "the deep rules of plugin \"{0}\" do not run; pass --allow-cloud={0} to let \
                     it ask the cloud",
                    self.name
                ));
                None
            }
        };
        settings.deep_check = access.is_some();

        let configuration = protocol::encode(&Request::Configure(settings.clone())).into();
        let AllInterests {
            of_modules: mut interests, mut plan_addresses, counts_no_instances, ..
        } = self.interests(&configuration)?;
        problems.append(&mut interests.problems);
        if !problems.is_empty() {
            interests.addresses.clear();
            plan_addresses.clear();
        }
        Ok(Configured {
            plugin: self.clone(),
            settings,
            configuration,
            addresses: interests.addresses,
            plan_addresses,
            counts_no_instances,
            plan_rules: OnceLock::new(),
            is_implied: false,
            problems,
            notes,
            access,
        })
    }

    /// The same for a plugin that the config does not enable.
    pub fn configure_implied(
        self: &Arc<Self>,
        mut settings: Settings,
    ) -> Result<Configured, Error> {
        settings.disabled_by_default = true;
        settings.rules.retain(|name, _| self.has_plan_rule(name));
        Ok(Configured { is_implied: true, ..self.configure(settings)? })
    }

    /// Removes the keys that no guest sees. Without `deep_check = true` they are not needed.
    fn take_cloud_options(&self, options: &mut Options) -> Result<Option<AwsOptions>, String> {
        let deep_check = take_deep_check(options);
        let aws =
            if self.name == "aws" { AwsOptions::take(options)? } else { AwsOptions::default() };
        let deep_check = deep_check.ok_or("`deep_check` must be true or false")?;
        Ok(deep_check.then_some(aws))
    }
}

impl Configured {
    pub fn plugin(&self) -> &Arc<Plugin> {
        &self.plugin
    }

    /// Whether its deep rules run.
    pub fn checks_deep(&self) -> bool {
        self.access.is_some()
    }

    pub(super) fn runs(&self, rule: &protocol::RuleInfo) -> bool {
        self.settings.enables(&rule.name, rule.enabled) && (!rule.deep || self.checks_deep())
    }
}

impl query::Plugin for Configured {
    type Error = Error;

    fn addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check(&self, request: &Request, host: &mut dyn Host) -> Result<Report, Error> {
        self.plugin.request_with(&self.configuration, request, host)
    }

    fn error(&self, problem: Problem) -> Error {
        let fault = match problem {
            Problem::Failed(reason) => Fault::Failed(reason),
            Problem::Malformed(reason) => Fault::Malformed(reason),
        };
        fault.of(self.plugin.name())
    }

    fn world(&self) -> World<'_> {
        World { cloud: self.access.as_ref().map(|access| access as _), ..World::default() }
    }

    fn plan_addresses(&self) -> &[String] {
        &self.plan_addresses
    }

    fn counts_no_instances(&self) -> bool {
        self.counts_no_instances
    }

    fn check_plan(&self, request: &Request, host: &mut dyn Host) -> Result<plan::Report, Error> {
        self.plugin.request_with(&self.configuration, request, host)
    }

    fn plan_rule(&self, name: &str) -> Option<PlanRule> {
        let describe = || {
            let names = self.plugin.plan_rules().iter().map(|(name, _)| name.clone());
            let running = names.filter(|name| self.settings.enables(name, false)).collect();
            let rules = self.plugin.rules_named(running).unwrap_or_default();
            let with_page = |rule: &DescribedRule| PlanRule {
                info: Arc::new(super::describe(rule.clone())),
                ..rule.into()
            };
            rules.iter().map(with_page).collect()
        };
        self.plan_rules.get_or_init(describe).iter().find(|rule| rule.info.name == name).cloned()
    }
}

/// Nothing if the value is not a bool, nor text that HCL converts to one.
fn take_deep_check(options: &mut Options) -> Option<bool> {
    match options.remove("deep_check") {
        None | Some(Value::Null) => Some(false),
        Some(value) => rules::to_boolean(&value),
    }
}
