//! What a plugin is started with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hcl::{File, Shape};

use crate::content::Reader;
use crate::wire::messages::{Body, BodySchema, GlobalConfig, RuleConfig, RuleEntry};

/// Equal launches share one process.
#[derive(PartialEq)]
pub struct Launch {
    /// The label of its `plugin` block.
    pub name: String,
    /// An absolute path.
    pub program: PathBuf,
    /// The working folder of the process.
    pub folder: PathBuf,
    pub config: Option<ConfigFile>,
    /// Whether each rule that the config or a flag names is to run.
    pub rules: BTreeMap<String, bool>,
    pub disabled_by_default: bool,
    pub only: Vec<String>,
    /// Whether its findings need the edits of their fixes.
    pub fixes: bool,
    /// Whether it may check only one module at a time.
    pub is_serial: bool,
}

/// A tflint config, in which a plugin's schemas say what is a block.
pub struct ConfigFile {
    file: File,
    /// The keys of a `plugin` block that are not the plugin's own.
    plugin_keys: &'static [&'static str],
    /// The same for a `rule` block.
    rule_keys: &'static [&'static str],
}

impl ConfigFile {
    pub fn new(
        file: &File,
        plugin_keys: &'static [&'static str],
        rule_keys: &'static [&'static str],
    ) -> Self {
        let (name, text) = (file.name(), file.text());
        let shape = |enclosing: &[&str], name: &str| match (enclosing, name) {
            ([], "rule" | "plugin") => Shape::Block { labels: 1 },
            _ => Shape::ArgumentOrBlock,
        };
        let file = if file.is_json() {
            File::parse_json(name, text, shape)
        } else if name.ends_with(".hcl") {
            File::parse(name, text)
        } else {
            // A plugin parses no expression from a file with another ending.
            File::parse(format!("{name}.hcl"), text)
        };
        Self { file, plugin_keys, rule_keys }
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    fn block(&self, kind: &str, name: &str) -> Option<hcl::Block<'_>> {
        self.file.body().blocks_named(kind).filter(|block| block.label(0) == Some(name)).last()
    }
}

impl PartialEq for ConfigFile {
    fn eq(&self, other: &Self) -> bool {
        (self.file.name(), self.file.text()) == (other.file.name(), other.file.text())
    }
}

impl Launch {
    pub(crate) fn global_config(&self) -> GlobalConfig {
        let entry = |(name, &enabled): (&String, _)| RuleEntry {
            key: name.clone(),
            value: RuleConfig { name: name.clone(), enabled },
        };
        GlobalConfig {
            rules: self.rules.iter().map(entry).collect(),
            disabled_by_default: self.disabled_by_default,
            only: self.only.clone(),
            fix: self.fixes,
        }
    }

    /// Whether a rule runs, unless that is for the plugin to decide.
    pub(crate) fn enables(&self, rule: &str) -> Option<bool> {
        self.rules.get(rule).copied().or((!self.only.is_empty()).then_some(false))
    }

    pub(crate) fn plugin_options(&self, schema: &BodySchema) -> Result<Body, String> {
        match self.config.as_ref().and_then(|it| Some((it, it.block("plugin", &self.name)?))) {
            Some((config, block)) => Reader::options(block, schema, config.plugin_keys),
            None => Ok(Body::default()),
        }
    }

    pub(crate) fn rule_options(&self, rule: &str, schema: &BodySchema) -> Result<Body, String> {
        if let Some(config) = &self.config
            && let Some(block) = config.block("rule", rule)
        {
            return Reader::options(block, schema, config.rule_keys);
        }
        match schema.attributes.iter().find(|it| it.required) {
            Some(option) if self.rules.contains_key(rule) => Err(format!(
                "a flag cannot turn on {rule}, which needs `{}` in a `rule` block",
                option.name
            )),
            _ => Ok(Body::default()),
        }
    }
}
