//! A configured plugin as the engine sees it.

use std::sync::Arc;

use diagnostic::{Checked, Demands, Known, ListedRule, RuleInfo, Ruleset, Subject};
use query::Plugin as _;
use rlint_sdk::plan::Preset;
use rlint_sdk::protocol::DescribedRule;

use super::{Configured, Error};
use crate::output::name;

impl Ruleset for Configured {
    fn rules(&self, names: Option<&[String]>) -> Result<Vec<ListedRule>, diagnostic::Error> {
        let mut rules = match names {
            Some(names) => self.plugin().rules_named(names.to_vec())?,
            None => self.plugin().rules()?,
        };
        rules.retain(|rule| !self.is_implied || rule.preset.is_some());
        let listed = rules.into_iter().map(|rule| ListedRule {
            is_enabled: self.runs(&rule.info),
            is_retired: rule.info.retired,
            known: Known::Everything,
            rule: Arc::new(describe(rule)),
        });
        Ok(listed.collect())
    }

    fn is_idle(&self) -> bool {
        self.addresses().is_empty() && self.plan_addresses().is_empty()
    }

    fn demands(&self) -> Demands {
        Demands { plans: !self.plan_addresses().is_empty(), ..Demands::default() }
    }

    fn check<'a>(&'a self, subject: &Subject<'a>) -> Checked<'a> {
        let query::Outcome { findings, errors, stopped } = query::check(self, subject);
        Checked {
            findings,
            stopped,
            errors: errors.into_iter().map(Into::into).collect(),
            ..Checked::default()
        }
    }
}

impl From<Error> for diagnostic::Error {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

pub fn describe(rule: DescribedRule) -> RuleInfo {
    RuleInfo { page: page(&rule), ..query::rule_info(&rule) }
}

fn page(DescribedRule { info: rule, preset, aliases, .. }: &DescribedRule) -> String {
    let state = match preset {
        _ if rule.retired => "Retired: it finds nothing",
        _ if rule.deep => "Needs `deep_check`",
        Some(Preset::Strict) => "On with `--strict`",
        Some(Preset::Security) => "On with `--security`",
        Some(Preset::Default) => "On by default",
        _ if rule.enabled => "On by default",
        _ => "Off by default",
    };
    let (severity, about) = (name(rule.severity), rule.about.trim());
    // The examples are marked for the tests that run them.
    let mut about = about
        .replace("```hcl,bad", "Reported:\n\n```hcl")
        .replace("```hcl,good", "Not reported:\n\n```hcl");
    if !aliases.is_empty() {
        about.push_str(&format!(
            "\n\nA skip comment of Checkov, Trivy or tfsec may name it as: {}.",
            aliases.join(", ")
        ));
    }
    let page =
        format!("# {}\n\nSeverity: {severity}. {state}.\n\n{about}\n\n{}", rule.name, rule.link);
    page.trim().into()
}
