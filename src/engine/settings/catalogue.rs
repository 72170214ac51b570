//! The rules that a profile has, for people: their list and their pages.

use std::sync::Arc;

use diagnostic::{Error, ListedRule, RuleInfo};

use super::profile::Profile;
use crate::plugin::{self, Host, Plugin, Spec};
use crate::suggest;

impl Profile {
    pub(crate) fn is_built_in(&self, rule: &str) -> bool {
        self.registry.find(rule).is_some()
    }

    /// The rules of the enabled plugins, by name.
    pub fn listed_rules(&self) -> Result<Vec<ListedRule>, Error> {
        let mut listed = Vec::new();
        for ruleset in &self.rulesets {
            listed.extend(ruleset.rules(None)?.into_iter().filter(|rule| !rule.is_retired));
        }
        for listed in &mut listed {
            listed.is_enabled &= !self.rules_off.iter().any(|name| *name == listed.rule.name);
        }
        listed.sort_by(|a, b| a.rule.name.cmp(&b.rule.name));
        Ok(listed)
    }

    /// A built-in rule, or one of an enabled plugin.
    pub fn rule(&self, name: &str) -> Result<Option<Arc<RuleInfo>>, Error> {
        if let Some(built_in) = self.registry.find(name) {
            return Ok(Some(Arc::clone(&built_in.info)));
        }
        for ruleset in &self.rulesets {
            if let Some(listed) = ruleset.rules(Some(&[name.to_owned()]))?.pop() {
                return Ok(Some(listed.rule));
            }
        }
        Ok(None)
    }

    /// The rule of that name, if it runs. One that is retired counts, since it will never find more.
    pub(crate) fn running_rule(&self, name: &str) -> Option<Arc<RuleInfo>> {
        let names = [name.to_owned()];
        let mut listed =
            self.rulesets.iter().flat_map(|it| it.rules(Some(&names)).unwrap_or_default());
        listed.find(|it| it.is_enabled || it.is_retired).map(|it| it.rule)
    }

    /// A rule's page, in Markdown. Official rulesets count whether or not they are enabled.
    pub fn documentation(&self, name: &str) -> Result<String, Error> {
        match self.rule(name)? {
            Some(rule) => Ok(rule.page.clone()),
            None => Ok(self.official_page(name)?.0),
        }
    }

    /// The same, followed by a value rule's valid values, of which there may be a thousand.
    pub fn full_documentation(&self, name: &str) -> Result<String, Error> {
        let Some(rule) = self.rule(name)? else {
            let (page, owner) = self.official_page(name)?;
            return Ok(page + &plugin::valid_values(&owner, name)?);
        };
        for plugin in &self.plugins {
            if !plugin.rules_named(vec![name.into()])?.is_empty() {
                return Ok(rule.page.clone() + &plugin::valid_values(plugin, name)?);
            }
        }
        Ok(rule.page.clone())
    }

    /// The page of a rule that is not this profile's, and the official ruleset that has it.
    fn official_page(&self, name: &str) -> Result<(String, Arc<Plugin>), Error> {
        let listed = self.listed_rules()?.into_iter();
        let mut others: Vec<_> = listed.map(|listed| listed.rule.name.to_string()).collect();
        let host = Host::default();
        for official in Host::official_names() {
            let plugin = host.load(&Spec { name: official.into(), ..Spec::default() })?;
            for rule in plugin.rules()? {
                if rule.info.name == name {
                    return Ok((plugin::describe(rule).page, plugin));
                }
                others.push(rule.info.name);
            }
        }
        let names =
            others.iter().map(String::as_str).chain(self.registry.rules().map(rules::Rule::name));
        let advice = suggest::nearest(name, names).map(|near| format!(". Did you mean `{near}`?"));
        Err(Error::new(format!("There is no rule `{name}`{}", advice.unwrap_or_default())))
    }
}
