//! The rules that a profile has, for people: their list and their pages.

use serde::Serialize;

use super::Profile;
use crate::plugin::{Host, RuleInfo, Spec};
use crate::report::{Error, Severity};
use crate::suggest;

#[derive(Serialize)]
pub struct ListedRule {
    pub name: String,
    pub severity: Severity,
    pub enabled: bool,
    pub summary: String,
}

impl Profile {
    /// The rules of the enabled plugins, by name.
    pub fn listed_rules(&self) -> Result<Vec<ListedRule>, Error> {
        let built_in = self.config.available_rules();
        let mut listed: Vec<_> = built_in
            .map(|rule| ListedRule {
                name: rule.name.into(),
                severity: rule.severity,
                enabled: self.rules.iter().any(|configured| configured.rule.name == rule.name),
                summary: rule.summary().into(),
            })
            .collect();
        for configured in &self.plugins {
            let rules = configured.plugin().rules()?.into_iter().filter(|rule| !rule.retired);
            listed.extend(rules.map(|rule| ListedRule {
                enabled: self.plugin_settings.enables(&rule.name, rule.enabled)
                    && (!rule.deep || configured.checks_deep()),
                summary: rule.about.lines().next().unwrap_or_default().into(),
                name: rule.name,
                severity: rule.severity,
            }));
        }
        listed.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(listed)
    }

    /// A rule's page, in Markdown. Official rulesets count whether or not they are enabled.
    pub fn documentation(&self, name: &str) -> Result<String, Error> {
        if let Some(rule) = rules::find(name) {
            return Ok(rule.documentation());
        }
        let host = Host::default();
        let enabled = self.plugins.iter().map(|configured| configured.plugin().rules());
        let official = Host::official_names()
            .map(|name| host.load(&Spec { name: name.into(), ..Spec::default() })?.rules());
        let mut others = Vec::new();
        for rules in enabled.chain(official) {
            for rule in rules? {
                if rule.name == name {
                    return Ok(page(&rule));
                }
                others.push(rule.name);
            }
        }
        let names = others.iter().map(String::as_str).chain(rules::all().map(|rule| rule.name));
        let advice = suggest::nearest(name, names).map(|near| format!(". Did you mean `{near}`?"));
        Err(Error::new(format!("There is no rule `{name}`{}", advice.unwrap_or_default())))
    }
}

fn page(rule: &RuleInfo) -> String {
    let state = match rule {
        RuleInfo { retired: true, .. } => "Retired: it finds nothing",
        RuleInfo { deep: true, .. } => "Needs `deep_check`",
        RuleInfo { enabled: true, .. } => "On by default",
        RuleInfo { enabled: false, .. } => "Off by default",
    };
    let RuleInfo { name, severity, about, link, .. } = rule;
    let severity = crate::output::name(*severity);
    format!("# {name}\n\nSeverity: {severity}. {state}.\n\n{}\n\n{link}", about.trim())
        .trim()
        .into()
}
