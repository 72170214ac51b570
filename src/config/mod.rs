//! Settings: tflint's config file, `rlint.toml`, where each is found, and the flags that beat them.

mod lookup;
pub mod migrate;
mod path_patterns;
mod project;
mod read;
mod selection;
mod severities;
mod text;
mod value;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use files::FileSystem;
use rules::WrittenOptions;
use serde_json::Value;
use terraform::eval;

use crate::output::Format;
use diagnostic::{Error, Location};
pub use lookup::{Choice, Lookup, Reason, is_settings_file};
pub use project::{FILE_NAME as PROJECT_FILE, Project};
pub use read::{PLUGIN_KEYS, RULE_KEYS, Signature};
use text::{decode, read_text};
pub use text::{read_bytes, read_stream};

/// The plugin that holds the built-in rules.
pub const BUILT_IN_PLUGIN: &str = rules::LANGUAGE_PLUGIN;

/// Which module calls are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum CallModules {
    All,
    Local,
    None,
    /// What `module = true` means: all, but a remote module may be missing.
    #[value(skip)]
    Installed,
}

/// The flags that replace a config's single values and extend its lists.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub only: Vec<String>,
    pub enable_rules: Vec<String>,
    pub disable_rules: Vec<String>,
    pub enable_plugins: Vec<String>,
    pub call_modules: Option<CallModules>,
    pub ignore_modules: Vec<String>,
    pub var_files: Vec<PathBuf>,
    pub variables: Vec<String>,
    pub environments: Vec<eval::EnvironmentGlob>,
    pub rule_files: Vec<eval::EnvironmentGlob>,
    pub strict: bool,
    pub security: bool,
    pub provider_schemas: Vec<PathBuf>,
    pub upgrades: Vec<schema::Upgrade>,
    pub opentofu: bool,
    /// Treats every `deep_check` as false.
    pub no_deep_check: bool,
    /// The third-party plugins that may ask the cloud.
    pub allow_cloud: Vec<String>,
    /// The Go plugins that may be installed, and run from a folder that a checkout chose.
    pub allow_plugins: Vec<String>,
    /// Whether a Go plugin checks one module at a time.
    pub no_parallel_runners: bool,
    /// Whether the run needs the edits of a Go plugin's fixes, which cost further checks.
    pub fixes: bool,
}

/// One tflint config file.
#[derive(Debug, Default)]
pub struct Config {
    call_module_type: Option<CallModules>,
    /// The old spelling of `call_module_type`.
    module: Option<bool>,
    pub force: bool,
    pub format: Option<Format>,
    pub disabled_by_default: bool,
    pub plugin_dir: Option<PathBuf>,
    /// Weakest first, each relative to the module.
    var_files: Vec<PathBuf>,
    /// `name=value`, weakest first.
    variables: Vec<String>,
    ignore_modules: BTreeMap<String, bool>,
    pub rules: BTreeMap<String, RuleBlock>,
    pub plugins: BTreeMap<String, PluginBlock>,
    pub notes: Vec<String>,
    /// A Go plugin reads its options from the text.
    pub file: Option<Arc<hcl::File>>,
}

#[derive(Debug)]
pub struct RuleBlock {
    pub header: Location,
    pub enabled: bool,
    /// Whether annotations can hide the rule's findings.
    pub ignorable: bool,
    /// The block's other keys.
    pub options: WrittenOptions,
}

#[derive(Debug, Default)]
pub struct PluginBlock {
    /// None if the plugin is on by a flag or by default.
    pub header: Option<Location>,
    pub enabled: bool,
    pub source: Option<String>,
    pub version: Option<String>,
    pub signing_key: Option<String>,
    pub signature: Signature,
    /// The block's other keys.
    pub options: WrittenOptions,
}

impl Flags {
    pub fn rule_names(&self) -> impl Iterator<Item = &String> {
        self.only.iter().chain(&self.enable_rules).chain(&self.disable_rules)
    }
}

impl PluginBlock {
    /// An error at the block, if it is written anywhere.
    pub fn error(&self, summary: &str, message: String) -> Error {
        match &self.header {
            Some(header) => Error::at(header.clone(), summary, message),
            None => Error::new(message),
        }
    }
}

impl Config {
    /// Reads the file that reports call `path`. No error quotes one that `is_outside` the repository.
    pub fn load(files: &FileSystem, path: &Path, is_outside: bool) -> Result<Self, Error> {
        let config = read::config(path, read_bytes(files, path)?);
        config.map_err(|error| error.concealed_if(|_| is_outside))
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, Error> {
        read::config(path, text.into())
    }

    /// The strings among the options of its rules and plugins, which findings may quote.
    pub fn option_texts(&self) -> Vec<String> {
        let rules = self.rules.values().map(|block| &block.options);
        let blocks = rules.chain(self.plugins.values().map(|block| &block.options));
        let mut pending: Vec<_> = blocks.flat_map(WrittenOptions::values).collect();
        let mut texts = Vec::new();
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) if !text.is_empty() => texts.push(text.clone()),
                Value::Array(items) => pending.extend(items),
                Value::Object(entries) => pending.extend(entries.values()),
                _ => {}
            }
        }
        texts
    }

    /// What the config, with `flags` applied, says about values and module calls.
    pub fn evaluation(&self, flags: &Flags, is_outside: bool) -> eval::EvalOptions {
        let ignored = self.ignore_modules.iter().filter(|(_, ignored)| **ignored);
        eval::EvalOptions {
            var_files: self.var_files.clone(),
            variables: self.variables.clone(),
            outside_config_variables: is_outside
                .then(|| self.variables.len() - flags.variables.len()),
            trusted_files: flags.var_files.clone(),
            ignored_modules: ignored.map(|(source, _)| source.clone()).collect(),
            call_modules: match (self.call_module_type, self.module) {
                (Some(CallModules::All), _) => eval::CallModules::All,
                (Some(CallModules::Local), _) | (None, None) => eval::CallModules::Local,
                (Some(CallModules::Installed), _) | (None, Some(true)) => {
                    eval::CallModules::Installed
                }
                (Some(CallModules::None), _) | (None, Some(false)) => eval::CallModules::None,
            },
            ..eval::EvalOptions::default()
        }
    }

    /// Applies the flags, and adds the built-in plugin if the file does not mention it.
    pub fn with_flags(mut self, flags: &Flags) -> Self {
        self.call_module_type = flags.call_modules.or(self.call_module_type);
        self.var_files.extend_from_slice(&flags.var_files);
        self.variables.extend_from_slice(&flags.variables);
        let ignored = flags.ignore_modules.iter().map(|source| (source.clone(), true));
        self.ignore_modules.extend(ignored);

        for name in &flags.enable_plugins {
            self.plugins.entry(name.clone()).or_default().enabled = true;
        }
        self.plugins.entry(BUILT_IN_PLUGIN.into()).or_insert_with(|| {
            let preset =
                (!self.disabled_by_default).then(|| ("preset".into(), "recommended".into()));
            PluginBlock {
                enabled: true,
                options: preset.into_iter().collect(),
                ..PluginBlock::default()
            }
        });
        self
    }

    pub fn options_for(&self, rule: &str) -> WrittenOptions {
        self.rules.get(rule).map(|block| block.options.clone()).unwrap_or_default()
    }

    /// What is wrong with a rule's options, at its block if it has one.
    pub fn option_error(&self, rule: &str, problem: &str) -> Error {
        let message = format!("{rule}: {problem}");
        match self.rules.get(rule) {
            Some(block) => Error::at(block.header.clone(), "Invalid rule option", message),
            None => Error::new(message),
        }
    }
}

/// Parses one of a setting's fixed values; the error is a message that lists them.
pub fn choice<T: ValueEnum>(name: &str, setting: &str) -> Result<T, String> {
    T::from_str(name, false).map_err(|_| {
        let values: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
        let names: Vec<_> = values.iter().map(clap::builder::PossibleValue::get_name).collect();
        format!("`{name}` is no {setting}. {}", crate::suggest::among(name, &names))
    })
}
