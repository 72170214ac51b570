//! Refuses rule names that no enabled plugin has, since a mistyped one would do nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Engine, Profile};
use crate::config::{BUILT_IN_PLUGIN, Config, Project};
use crate::plugin::{Host, Plugin};
use crate::report::Error;
use crate::suggest;

const SUMMARY: &str = "Unknown rule";

/// The rules of the enabled plugins of some profiles.
pub struct RuleNames<'a> {
    built_in: bool,
    available: BTreeSet<&'static str>,
    plugins: Vec<&'a Plugin>,
}

/// Names sorted by what the plugins know of them.
struct Verdict<'n> {
    unknown: Vec<&'n String>,
    retired: Vec<String>,
}

impl Engine {
    /// A rule that a flag names must belong to one of the run's configs, not to all of them.
    /// Gives a note for each rule that a flag enables and that no longer exists.
    pub fn check_rule_flags(&self, profiles: &[Arc<Profile>]) -> Result<Vec<String>, Error> {
        // A config that did not load may be the one that has the rule.
        if profiles.is_empty() || !self.profiles.all_resolved() {
            return Ok(Vec::new());
        }
        let names = RuleNames::of(profiles.iter().map(|profile| &**profile));
        let flags = &self.profiles.flags;
        let Verdict { unknown, retired } = names.judge(flags.rule_names())?;
        if let Some(name) = unknown.first() {
            return Err(Error::new(names.complaint(name)?));
        }
        let enabled = (retired.into_iter()).filter(|name| !flags.disable_rules.contains(name));
        Ok(enabled.map(retired_note).collect())
    }
}

impl<'a> RuleNames<'a> {
    pub fn of(profiles: impl IntoIterator<Item = &'a Profile>) -> Self {
        let mut names = Self { built_in: false, available: BTreeSet::new(), plugins: Vec::new() };
        for profile in profiles {
            names.built_in |= profile.config.has_built_in_rules();
            (names.available).extend(profile.config.available_rules().map(|rule| rule.name));
            names.plugins.extend(profile.plugins.iter().map(|configured| &**configured.plugin()));
        }
        names
    }

    /// Gives a note for each rule that the config enables and that no longer exists.
    pub fn check_config(&self, config: &Config) -> Result<Vec<String>, Error> {
        let Verdict { unknown, retired } = self.judge(config.rules.keys())?;
        if let Some(&name) = unknown.first() {
            return Err(Error::at(
                config.rules[name].header.clone(),
                SUMMARY,
                self.complaint(name)?,
            ));
        }
        let enabled = retired.into_iter().filter(|name| config.rules[name].enabled);
        Ok(enabled.map(retired_note).collect())
    }

    /// A project spans configs, so a name may be from a plugin that this one does not enable. It is
    /// refused only if it starts with the name of an enabled plugin, or with a misspelling of one.
    pub fn check_project(&self, project: &Project) -> Result<(), Error> {
        for name in self.judge(project.severities.keys())?.unknown {
            let prefix = name.split('_').next().unwrap_or(name);
            if prefix == name || suggest::nearest(prefix, self.rulesets()).is_some() {
                let (_, location) = &project.severities[name];
                return Err(Error::at(location.clone(), SUMMARY, self.complaint(name)?));
            }
        }
        Ok(())
    }

    /// Says that there is no such rule, and what may have been meant.
    fn complaint(&self, name: &str) -> Result<String, Error> {
        let official = Host::official_names().chain([BUILT_IN_PLUGIN]);
        let mut disabled = official.filter(|official| self.rulesets().all(|on| on != *official));
        let advice = if let Some(plugin) = disabled.find(|plugin| is_named_for(name, plugin)) {
            format!("Its plugin is off; write `plugin \"{plugin}\" {{ enabled = true }}`.")
        } else if name.contains(',') {
            "Repeat the flag for each rule.".into()
        } else if let Some(nearest) = self.nearest(name)? {
            format!("Did you mean `{nearest}`?")
        } else {
            "`rlint --list-rules` lists the rules.".into()
        };
        Ok(format!("No enabled plugin has a rule `{name}`. {advice}"))
    }

    fn judge<'n>(&self, names: impl Iterator<Item = &'n String>) -> Result<Verdict<'n>, Error> {
        let is_built_in = |name: &str| self.available.contains(name);
        let mut unknown: Vec<_> = names.filter(|name| !is_built_in(name)).collect();
        let mut retired = Vec::new();
        for plugin in &self.plugins {
            for rule in plugin.rules_named(unknown.iter().map(|&name| name.clone()).collect())? {
                let asked = unknown.len();
                unknown.retain(|name| **name != rule.name);
                if rule.retired && unknown.len() < asked {
                    retired.push(rule.name);
                }
            }
        }
        Ok(Verdict { unknown, retired })
    }

    fn nearest(&self, name: &str) -> Result<Option<String>, Error> {
        let mut rules = Vec::new();
        for plugin in &self.plugins {
            rules.extend(plugin.rules()?.into_iter().filter(|rule| !rule.retired));
        }
        let known =
            rules.iter().map(|rule| rule.name.as_str()).chain(self.available.iter().copied());
        Ok(suggest::nearest(name, known).map(str::to_owned))
    }

    fn rulesets(&self) -> impl Iterator<Item = &str> {
        let plugins = self.plugins.iter().map(|plugin| plugin.name());
        plugins.chain(self.built_in.then_some(BUILT_IN_PLUGIN))
    }
}

fn retired_note(rule: String) -> String {
    format!("the rule {rule} is retired and finds nothing")
}

fn is_named_for(rule: &str, ruleset: &str) -> bool {
    rule.strip_prefix(ruleset).is_some_and(|rest| rest.starts_with('_'))
}
