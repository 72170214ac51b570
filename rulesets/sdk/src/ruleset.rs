//! How a ruleset is declared.

use serde::de::DeserializeOwned;

use crate::options::{self, Validator};
use crate::protocol::{DescribedRule, Description, Manifest, RuleInfo};
use crate::schema::{ProviderInfo, SchemaSource};
use crate::{Rule, Severity, ValueTable};

/// A plugin's rules and data. Keep it in a `static`, and pass that to [`crate::export!`].
#[derive(Clone, Copy)]
pub struct Ruleset {
    name: &'static str,
    version: &'static str,
    data: &'static [(&'static str, &'static str)],
    link: &'static str,
    retired: &'static str,
    rules: &'static [Rule],
    more_rules: &'static [&'static [Rule]],
    pub(crate) tables: &'static [ValueTable],
    pub(crate) schema: Option<SchemaSource>,
    pub(crate) validate: Validator,
    pub(crate) counts_no_instances: bool,
}

impl Ruleset {
    /// `name` is the label of the user's `plugin` block.
    pub const fn new(name: &'static str, version: &'static str) -> Self {
        Self {
            name,
            version,
            data: &[],
            link: "",
            retired: "",
            rules: &[],
            more_rules: &[],
            tables: &[],
            schema: None,
            validate: options::refuse,
            counts_no_instances: false,
        }
    }

    pub const fn rules(mut self, rules: &'static [Rule]) -> Self {
        self.rules = rules;
        self
    }

    /// Adds to [`Self::rules`], for a ruleset that keeps its rules in several lists.
    pub const fn more_rules(mut self, lists: &'static [&'static [Rule]]) -> Self {
        self.more_rules = lists;
        self
    }

    pub const fn tables(mut self, tables: &'static [ValueTable]) -> Self {
        self.tables = tables;
        self
    }

    /// The name and version of each source of the ruleset's data, for `rlint --version`.
    pub const fn data(mut self, sources: &'static [(&'static str, &'static str)]) -> Self {
        self.data = sources;
        self
    }

    /// The address of each rule's documentation, with `{rule}` for its name.
    pub const fn link(mut self, template: &'static str) -> Self {
        self.link = template;
        self
    }

    /// The names of rules that no longer exist, one a line. A config that names one gets a note.
    pub const fn retired(mut self, names: &'static str) -> Self {
        self.retired = names;
        self
    }

    pub const fn schema(mut self, source: SchemaSource) -> Self {
        self.schema = Some(source);
        self
    }

    /// Declares the keys of the plugin's block, which [`crate::Context::plugin_options`] returns.
    /// rlint keeps its own keys, `deep_check` and cloud credentials from the plugin.
    pub const fn options<T: DeserializeOwned>(mut self) -> Self {
        self.validate = options::validate::<T>;
        self
    }

    /// Promises that no rule about plans counts instances, as one about a quota would, or judges
    /// them by the names and keys in their addresses. The rules then see only three of a long row
    /// of equal module calls.
    pub const fn counts_no_instances(mut self) -> Self {
        self.counts_no_instances = true;
        self
    }

    pub fn manifest(&self) -> Manifest {
        let data = self.data.iter();
        Manifest {
            name: self.name.into(),
            version: self.version.into(),
            data: data.map(|&(name, v)| (name.into(), v.into())).collect(),
            schema: self.schema.map(|schema| ProviderInfo {
                source: schema.source.into(),
                version: schema.version.into(),
            }),
        }
    }

    /// [`Self::manifest`], with all that the host is told.
    pub fn description(&self) -> Description {
        let of_plan = |rule: &Rule| rule.plan_preset().map(|preset| (rule.name.into(), preset));
        let plan_rules = self.all_rules().filter_map(of_plan).collect();
        Description { manifest: self.manifest(), plan_rules }
    }

    pub(crate) fn all_rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules.iter().chain(self.more_rules.iter().copied().flatten())
    }

    /// Describes the rules whose names are `wanted`, retired ones too, in order of name.
    pub fn describe(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<RuleInfo> {
        self.described_rules(wanted).into_iter().map(|rule| rule.info).collect()
    }

    /// [`Self::describe`], with all that the host is told about each rule.
    pub fn described_rules(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<DescribedRule> {
        let info = |name: &str, severity| RuleInfo {
            name: name.into(),
            severity,
            enabled: true,
            about: String::new(),
            link: self.link_to(name),
            fix: None,
            deep: false,
            retired: false,
        };
        let mut rules = Vec::new();
        for rule in self.all_rules().filter(|rule| wanted(rule.name)) {
            let info = RuleInfo {
                enabled: rule.is_enabled_by_default(),
                about: rule.about.into(),
                fix: rule.fix,
                deep: rule.deep,
                ..info(rule.name, rule.severity)
            };
            rules.push(DescribedRule {
                info,
                reads_one_value: rule.reads_one_value,
                preset: rule.plan_preset(),
                aliases: rule.aliases.split_whitespace().map(String::from).collect(),
            });
        }
        for table in self.tables {
            for row in table.rows().filter(|row| wanted(row.rule)) {
                let info = RuleInfo {
                    about: table.about(&row),
                    deep: table.deep,
                    ..info(row.rule, table.severity)
                };
                rules.push(DescribedRule { reads_one_value: true, ..info.into() });
            }
        }
        for name in self.retired.lines().filter(|name| wanted(name)) {
            let info = RuleInfo { enabled: false, retired: true, ..info(name, Severity::Notice) };
            rules.push(info.into());
        }
        rules.sort_by(|a, b| a.info.name.cmp(&b.info.name));
        rules.dedup_by(|a, b| a.info.name == b.info.name);
        rules
    }

    /// Whether the tables are in the order that their search relies on.
    pub fn tables_are_sorted(&self) -> bool {
        (self.tables.iter()).all(|table| table.rows().is_sorted_by_key(|row| row.resource))
    }

    pub(crate) fn link_to(&self, rule: &str) -> String {
        self.link.replace("{rule}", rule)
    }
}
