//! Refuses rule names that no enabled plugin has, since a mistyped one would do nothing.

use std::sync::Arc;

use diagnostic::{Error, Ruleset};

use super::profile::Profile;
use crate::config::{BUILT_IN_PLUGIN, Config, Flags, Project};
use crate::plugin::Host;
use crate::suggest;

const SUMMARY: &str = "Unknown rule";

/// The rules of the enabled plugins of some profiles.
pub(super) struct RuleNames<'a> {
    rulesets: Vec<&'a dyn Ruleset>,
    plugin_names: Vec<&'a str>,
}

/// Names sorted by what the plugins know of them.
struct Verdict {
    unknown: Vec<String>,
    retired: Vec<String>,
}

/// A rule that a flag names must belong to one of the run's configs, not to all of them. Gives a
/// note for each rule that a flag enables and that no longer exists.
pub(crate) fn check_rule_flags(
    flags: &Flags,
    profiles: &[Arc<Profile>],
) -> Result<Vec<String>, Error> {
    let names = RuleNames::of(profiles.iter().map(|profile| &**profile));
    let Verdict { unknown, retired } = names.judge(flags.rule_names())?;
    if let Some(name) = unknown.first() {
        return Err(Error::new(names.complaint(name)?));
    }
    let enabled = retired.into_iter().filter(|name| !flags.disable_rules.contains(name));
    Ok(enabled.map(|name| retired_note(&name)).collect())
}

impl<'a> RuleNames<'a> {
    pub(super) fn of(profiles: impl IntoIterator<Item = &'a Profile>) -> Self {
        let mut names = Self { rulesets: Vec::new(), plugin_names: Vec::new() };
        for profile in profiles {
            names.rulesets.extend(profile.rulesets.iter().map(Box::as_ref));
            names.plugin_names.extend(profile.plugins.iter().map(|plugin| plugin.name()));
            names.plugin_names.extend(profile.go_plugins.iter().map(|plugin| &*plugin.name));
            if profile.config.has_built_in_rules() {
                names.plugin_names.push(BUILT_IN_PLUGIN);
            }
        }
        names
    }

    /// Gives a note for each rule that the config enables and that no longer exists.
    pub(super) fn check_config(&self, config: &Config) -> Result<Vec<String>, Error> {
        let Verdict { unknown, retired } = self.judge(config.rules.keys())?;
        if let Some(name) = unknown.first() {
            return Err(Error::at(
                config.rules[name].header.clone(),
                SUMMARY,
                self.complaint(name)?,
            ));
        }
        let enabled = retired.into_iter().filter(|name| config.rules[name].enabled);
        Ok(enabled.map(|name| retired_note(&name)).collect())
    }

    /// A project spans configs, so a name may be from a plugin that this one does not enable. It is
    /// refused only if it starts with the name of an enabled plugin, or with a misspelling of one.
    pub(super) fn check_project(&self, project: &Project) -> Result<(), Error> {
        for name in &self.judge(project.severities.named.keys())?.unknown {
            let prefix = name.split('_').next().unwrap_or(name);
            if prefix == name
                || suggest::nearest(prefix, self.plugin_names.iter().copied()).is_some()
            {
                let location = &project.severities.named[name];
                return Err(Error::at(location.clone(), SUMMARY, self.complaint(name)?));
            }
        }
        Ok(())
    }

    /// Says that there is no such rule, and what may have been meant.
    fn complaint(&self, name: &str) -> Result<String, Error> {
        let official = Host::official_names().chain([BUILT_IN_PLUGIN]);
        let mut disabled = official.filter(|official| !self.plugin_names.contains(official));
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

    fn judge<'n>(&self, names: impl Iterator<Item = &'n String>) -> Result<Verdict, Error> {
        let (mut unknown, mut retired) = (names.cloned().collect::<Vec<_>>(), Vec::new());
        for ruleset in &self.rulesets {
            for listed in ruleset.rules(Some(&unknown))? {
                let asked = unknown.len();
                unknown.retain(|name| *name != listed.rule.name);
                if listed.is_retired && unknown.len() < asked {
                    retired.push(listed.rule.name.to_string());
                }
            }
        }
        Ok(Verdict { unknown, retired })
    }

    fn nearest(&self, name: &str) -> Result<Option<String>, Error> {
        let mut rules = Vec::new();
        for ruleset in &self.rulesets {
            rules.extend(ruleset.rules(None)?.into_iter().filter(|rule| !rule.is_retired));
        }
        Ok(suggest::nearest(name, rules.iter().map(|it| &*it.rule.name)).map(str::to_owned))
    }
}

fn retired_note(rule: &str) -> String {
    format!("the rule {rule} is retired and finds nothing")
}

fn is_named_for(rule: &str, ruleset: &str) -> bool {
    rule.strip_prefix(ruleset).is_some_and(|rest| rest.starts_with('_'))
}
