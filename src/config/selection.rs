//! Decides whether a rule runs.

use clap::ValueEnum;
use rules::{Entry, Registry, Rule};

use super::{BUILT_IN_PLUGIN, Config, Flags, choice};
use diagnostic::Error;

/// A set of the built-in rules.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Preset {
    Recommended,
    All,
}

impl Config {
    /// What the flags, or else the rule's block, say about whether it runs.
    pub fn choice_for(&self, rule: &str, flags: &Flags) -> Option<bool> {
        let named = |names: &[String]| names.iter().any(|name| name == rule);
        if !flags.only.is_empty() {
            return Some(named(&flags.only));
        }
        if named(&flags.disable_rules) {
            return Some(false);
        }
        if named(&flags.enable_rules) {
            return Some(true);
        }
        self.rules.get(rule).map(|block| block.enabled)
    }

    pub fn has_built_in_rules(&self) -> bool {
        self.plugins[BUILT_IN_PLUGIN].enabled
    }

    /// The built-in rules that their plugins allow, or that `--upgrade` asks for.
    pub fn available_rules<'r>(
        &self,
        registry: &'r Registry,
        flags: &Flags,
    ) -> impl Iterator<Item = &'r Entry> {
        registry.entries().iter().filter(move |entry| {
            let is_on =
                |plugin| self.plugins.get(plugin).map_or(!entry.needs_plugin, |it| it.enabled);
            entry.plugin.is_none_or(is_on) || is_upgraded(&entry.rule, registry, flags)
        })
    }

    /// The built-in rules that run.
    pub fn built_in_rules<'r>(
        &self,
        registry: &'r Registry,
        flags: &Flags,
        strict: bool,
    ) -> Result<Vec<&'r Entry>, Error> {
        let mut preset = if self.has_built_in_rules() { self.preset()? } else { None };
        if preset.is_none() && !self.disabled_by_default {
            preset = Some(Preset::All);
        }
        let runs = |Entry { rule, .. }: &&Entry| {
            self.choice_for(rule.name(), flags).unwrap_or(match rule.preset {
                rules::Preset::Recommended => preset.is_some(),
                rules::Preset::All => preset == Some(Preset::All),
                rules::Preset::ProviderSchema if !flags.provider_schemas.is_empty() => true,
                rules::Preset::ProviderSchema | rules::Preset::Strict => {
                    strict || is_upgraded(rule, registry, flags)
                }
                rules::Preset::Named => false,
            })
        };
        Ok(self.available_rules(registry, flags).filter(runs).collect())
    }

    /// Reads the built-in plugin's block, whose only key is `preset`.
    fn preset(&self) -> Result<Option<Preset>, Error> {
        let block = &self.plugins[BUILT_IN_PLUGIN];
        if let Some(key) = block.options.keys().find(|key| *key != "preset") {
            let message = format!("The terraform plugin has no `{key}`, only `preset`.");
            return Err(block.error("Unknown setting", message));
        }
        let parse = |value: &serde_json::Value| {
            let name = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            choice(&name, "preset").map_err(|message| block.error("Unknown preset", message))
        };
        block.options.get("preset").map(parse).transpose()
    }
}

/// Whether it is a schema rule for a provider of `--upgrade`.
fn is_upgraded(rule: &Rule, registry: &Registry, flags: &Flags) -> bool {
    rule.schema_ruleset.is_some_and(|own| {
        flags.upgrades.iter().any(|it| registry.schema_ruleset_of(it.address).name == own.name)
    })
}
