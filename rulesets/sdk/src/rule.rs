//! How rules and rulesets are declared.

use serde::de::DeserializeOwned;

use crate::options::{self, Validator};
use crate::protocol::{DescribedRule, Manifest, RuleInfo};
use crate::schema::{ProviderInfo, SchemaSource};
use crate::{Context, Safety, Severity, ValueTable};

/// A rule that is a function. For one that only limits a value, see [`ValueTable`].
#[derive(Clone, Copy)]
pub struct Rule {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) check: fn(&mut Context),
    pub(crate) enabled: bool,
    pub(crate) deep: bool,
    pub(crate) finds_omissions: bool,
    pub(crate) addresses: &'static [&'static str],
    pub(crate) validate: Option<Validator>,
    pub(crate) pattern_options: &'static [&'static str],
    pub(crate) about: &'static str,
    fix: Option<Safety>,
    reads_one_value: bool,
}

impl Rule {
    /// A rule that is on by default. `check` runs once for each module.
    pub const fn new(name: &'static str, severity: Severity, check: fn(&mut Context)) -> Self {
        Self {
            name,
            severity,
            check,
            enabled: true,
            deep: false,
            finds_omissions: false,
            addresses: &["*"],
            validate: None,
            pattern_options: &[],
            about: "",
            fix: None,
            reads_one_value: false,
        }
    }

    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What the rule finds and why, in Markdown, for `rlint --explain`.
    pub const fn about(mut self, text: &'static str) -> Self {
        self.about = text;
        self
    }

    /// Runs the rule only on modules that have such a block, such as `resource.aws_vpc`,
    /// `data.aws_*` or `provider.aws`.
    pub const fn on(mut self, addresses: &'static [&'static str]) -> Self {
        self.addresses = addresses;
        self
    }

    /// Leaves the rule off until the user enables it.
    pub const fn off_by_default(mut self) -> Self {
        self.enabled = false;
        self
    }

    /// Runs the rule only with `deep_check = true`, which [`Context::cloud`] needs.
    pub const fn deep(mut self) -> Self {
        self.deep = true;
        self
    }

    /// Says that the rule reports what is not written. It is then skipped where a file has a
    /// syntax error, since the text that did not load may supply it.
    pub const fn finds_omissions(mut self) -> Self {
        self.finds_omissions = true;
        self
    }

    /// Says that each finding depends only on the value of the argument that it is on, as those of
    /// a [`ValueTable`] do. rlint can then call an ignore comment for the rule unused although
    /// other arguments of the block depend on variables.
    pub const fn reads_one_value(mut self) -> Self {
        self.reads_one_value = true;
        self
    }

    /// Says that the rule attaches fixes.
    pub const fn fixable(mut self, safety: Safety) -> Self {
        self.fix = Some(safety);
        self
    }

    /// Declares the keys of the rule's block, which [`Context::options`] returns. They are checked
    /// before any module is. Give `T` `#[serde(deny_unknown_fields)]`.
    pub const fn options<T: DeserializeOwned>(mut self) -> Self {
        self.validate = Some(options::validate::<T>);
        self
    }

    /// Names the options that are patterns for [`Context::matches`], so that a malformed one is
    /// refused with the config.
    pub const fn pattern_options(mut self, keys: &'static [&'static str]) -> Self {
        self.pattern_options = keys;
        self
    }
}

/// A plugin's rules and data. Keep it in a `static`, and pass that to [`crate::export!`].
#[derive(Clone, Copy)]
pub struct Ruleset {
    name: &'static str,
    version: &'static str,
    data: &'static [(&'static str, &'static str)],
    link: &'static str,
    retired: &'static str,
    pub(crate) rules: &'static [Rule],
    pub(crate) tables: &'static [ValueTable],
    pub(crate) schema: Option<SchemaSource>,
    pub(crate) validate: Validator,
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
            tables: &[],
            schema: None,
            validate: options::refuse,
        }
    }

    pub const fn rules(mut self, rules: &'static [Rule]) -> Self {
        self.rules = rules;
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

    /// Declares the keys of the plugin's block, which [`Context::plugin_options`] returns.
    /// rlint keeps its own keys, `deep_check` and cloud credentials from the plugin.
    pub const fn options<T: DeserializeOwned>(mut self) -> Self {
        self.validate = options::validate::<T>;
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
        for rule in self.rules.iter().filter(|rule| wanted(rule.name)) {
            let info = RuleInfo {
                enabled: rule.enabled,
                about: rule.about.into(),
                fix: rule.fix,
                deep: rule.deep,
                ..info(rule.name, rule.severity)
            };
            rules.push(DescribedRule { info, reads_one_value: rule.reads_one_value });
        }
        for table in self.tables {
            for row in table.rows().filter(|row| wanted(row.rule)) {
                let info = RuleInfo {
                    about: table.about(&row),
                    deep: table.deep,
                    ..info(row.rule, table.severity)
                };
                rules.push(DescribedRule { info, reads_one_value: true });
            }
        }
        for name in self.retired.lines().filter(|name| wanted(name)) {
            let info = RuleInfo { enabled: false, retired: true, ..info(name, Severity::Notice) };
            rules.push(DescribedRule { info, reads_one_value: false });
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
