//! The rules that a run can choose from.

use ::schema::{OTHER_PROVIDERS, Ruleset};

use crate::rule::Rule;
use crate::{language, schema, terragrunt};

/// The plugin of a tflint config that stands for the rules on Terraform's and Terragrunt's languages.
pub const LANGUAGE_PLUGIN: &str = "terraform";

pub struct Registry(Vec<Entry>);

pub struct Entry {
    pub rule: Rule,
    /// The plugin that it goes off with, if any.
    pub plugin: Option<&'static str>,
    /// Whether it is also off if the config does not mention that plugin.
    pub needs_plugin: bool,
}

impl Registry {
    /// The rules that concern no one cloud.
    pub fn new() -> Self {
        let mut registry = Self(Vec::new());
        let listed = language::RULES.iter().chain(terragrunt::RULES);
        registry.add(Some(LANGUAGE_PLUGIN), listed.map(|&rule| Rule::clone(rule)));
        registry.add(None, schema::CUSTOM_PAGES.rules());
        registry
    }

    pub fn add(&mut self, plugin: Option<&'static str>, rules: impl IntoIterator<Item = Rule>) {
        self.0.extend(rules.into_iter().map(|rule| Entry { rule, plugin, needs_plugin: true }));
    }

    /// Adds rules that a config has unless it turns `plugin` off.
    pub fn add_unless_off(&mut self, plugin: &'static str, rules: impl IntoIterator<Item = Rule>) {
        let entry = |rule| Entry { rule, plugin: Some(plugin), needs_plugin: false };
        self.0.extend(rules.into_iter().map(entry));
    }

    /// The families of schema rules.
    pub fn schema_rulesets(&self) -> Vec<&'static Ruleset> {
        let mut all: Vec<_> = self.rules().filter_map(|rule| rule.schema_ruleset).collect();
        all.dedup_by_key(|ruleset| ruleset.name);
        all
    }

    /// The family that checks the provider at `address` against its embedded schemas.
    pub fn schema_ruleset_of(&self, address: &str) -> &'static Ruleset {
        let mut all = self.rules().filter_map(|rule| rule.schema_ruleset);
        all.find(|ruleset| ruleset.providers.contains(&address)).unwrap_or(&OTHER_PROVIDERS)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().map(|entry| &entry.rule)
    }

    pub fn find(&self, name: &str) -> Option<&Rule> {
        self.rules().find(|rule| rule.name() == name)
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

#[test]
fn every_page_has_examples_that_hold() {
    // The examples that need a schema or a whole run are checked in tests/cli.
    let needs_run = |rule: &Rule| rule.info.needs.reads_units || rule.schema_ruleset.is_some();
    Registry::new()
        .rules()
        .filter(|rule| !needs_run(rule))
        .for_each(crate::testing::check_examples);
}
