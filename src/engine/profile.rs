//! A config made ready to lint with: flags applied, rules chosen, options compiled, plugins loaded.

use std::path::PathBuf;
use std::sync::Arc;

use rules::Preset;
use rules::schema::Schemas;
use rustc_hash::FxHashMap;

use super::Assignment;
use super::rule_names::RuleNames;
use super::schemas::Providers;
use crate::config::{BUILT_IN_PLUGIN, Config, Flags, PluginBlock};
use crate::output::Format;
use crate::plugin::{self, Configured, Host, OptionProblem, Release, RuleSettings, Settings, Spec};
use crate::report::Error;

pub struct Profile {
    pub config: Arc<Config>,
    pub evaluation: terraform::eval::Options,
    /// The built-in rules that run.
    pub rules: Vec<rules::Configured>,
    pub plugins: Vec<Configured>,
    pub schemas: Schemas,
    /// What every plugin is told about its rules.
    pub plugin_settings: Settings,
    /// Why enabled plugins did not load. The other rules run without them.
    pub failures: Vec<Error>,
    pub notes: Vec<String>,
}

/// What a profile is made from, besides the flags.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    config: Option<PathBuf>,
    project: Option<PathBuf>,
    plugins: Vec<Spec>,
}

/// Reads each config and resolves each profile once, however many modules use it.
pub struct Profiles {
    pub flags: Flags,
    host: Host,
    providers: Providers,
    configs: FxHashMap<Option<PathBuf>, Result<Arc<Config>, Error>>,
    profiles: FxHashMap<Key, Result<Arc<Profile>, Error>>,
    /// By config, and by whether the flag or the project asks for them.
    has_strict_rules: FxHashMap<(Option<PathBuf>, bool), bool>,
}

impl Profiles {
    pub fn new(flags: Flags, host: Host, providers: Providers) -> Self {
        Self {
            flags,
            host,
            providers,
            configs: Default::default(),
            profiles: Default::default(),
            has_strict_rules: Default::default(),
        }
    }

    pub fn resolve(&mut self, module: &Assignment) -> Result<Arc<Profile>, Error> {
        let config = self.config(module)?;
        let key = Key {
            config: module.config.path.clone(),
            project: module.project.as_ref().map(|project| project.path.clone()),
            plugins: specs(&config, module),
        };
        let resolve = |key: &Key| {
            Profile::new(config, module, &key.plugins, &self.flags, &self.host, &mut self.providers)
                .map(Arc::new)
        };
        self.profiles.entry(key).or_insert_with_key(resolve).clone()
    }

    pub fn forget(&mut self) {
        self.configs.clear();
        self.profiles.clear();
        self.has_strict_rules.clear();
    }

    /// Asks without loading plugins, and without making the config one of the run's.
    pub fn has_strict_rules(&mut self, module: &Assignment) -> bool {
        let flags = &self.flags;
        let look = |(path, strict): &(Option<PathBuf>, bool)| {
            let rules = load(path, flags).and_then(|it| it.built_in_rules(flags, *strict));
            rules.map_or(*strict, |rules| rules.iter().any(|it| it.preset == Preset::Strict))
        };
        let key = (module.config.path.clone(), is_strict(module, flags));
        *self.has_strict_rules.entry(key).or_insert_with_key(look)
    }

    /// The profiles that resolved, in no order.
    pub fn resolved(&self) -> impl Iterator<Item = Arc<Profile>> {
        self.profiles.values().flatten().cloned()
    }

    pub fn common_format(&self) -> Option<Format> {
        let mut formats = self.configs.values().flatten().map(|config| config.format);
        let first = formats.next()??;
        formats.all(|format| format == Some(first)).then_some(first)
    }

    /// Whether every config and every plugin loaded, so that all rule names are known.
    pub fn all_resolved(&self) -> bool {
        let is_whole = |profile: &Arc<Profile>| profile.failures.is_empty();
        self.configs.values().all(Result::is_ok)
            && (self.profiles.values()).all(|profile| profile.as_ref().is_ok_and(is_whole))
    }

    /// The plugins that the module's config enables, but for the built-in one.
    pub fn plugins(&mut self, module: &Assignment) -> Result<Vec<Spec>, Error> {
        Ok(specs(&*self.config(module)?, module))
    }

    fn config(&mut self, module: &Assignment) -> Result<Arc<Config>, Error> {
        self.configs
            .entry(module.config.path.clone())
            .or_insert_with_key(|path| load(path, &self.flags).map(Arc::new))
            .clone()
    }
}

fn load(path: &Option<PathBuf>, flags: &Flags) -> Result<Config, Error> {
    let config = path.as_deref().map(Config::load).transpose()?;
    Ok(config.unwrap_or_default().with_flags(flags))
}

fn is_strict(module: &Assignment, flags: &Flags) -> bool {
    flags.strict || (module.project.as_ref()).is_some_and(|project| project.strict)
}

fn specs(config: &Config, module: &Assignment) -> Vec<Spec> {
    let spec = |(name, block): (&String, &PluginBlock)| {
        let release = block.source.clone().zip(block.version.clone());
        let mut spec = Spec {
            name: name.clone(),
            release: release.map(|(source, version)| Release { source, version }),
            ..Spec::default()
        };
        if !spec.is_official() {
            spec.folder = plugin::folder(config.plugin_dir.as_deref(), &module.home);
            spec.sha256 = module.project.as_ref().and_then(|project| project.plugin_pin(name));
        }
        spec
    };
    let blocks = config.plugins.iter();
    blocks.filter(|(name, block)| block.enabled && *name != BUILT_IN_PLUGIN).map(spec).collect()
}

impl Profile {
    fn new(
        config: Arc<Config>,
        module: &Assignment,
        specs: &[Spec],
        flags: &Flags,
        host: &Host,
        providers: &mut Providers,
    ) -> Result<Self, Error> {
        let plugin_settings = plugin_settings(&config, flags);
        let (mut plugins, mut failures) = (Vec::new(), Vec::new());
        for spec in specs {
            match start_plugin(spec, &config, &plugin_settings, host) {
                Ok(plugin) => {
                    plugins.push(check_options(plugin, &config.plugins[&spec.name], &config)?)
                }
                Err(failure) => failures.push(failure),
            }
        }
        let rules = config
            .built_in_rules(flags, is_strict(module, flags))?
            .into_iter()
            .map(|rule| configure(rule, &config));
        let rules: Vec<_> = rules.collect::<Result<_, _>>()?;
        let mut profile = Self {
            evaluation: config.evaluation(),
            schemas: providers.select(&plugins, &rules),
            config,
            rules,
            plugins,
            plugin_settings,
            failures,
            notes: Vec::new(),
        };

        let names = RuleNames::of([&profile]);
        let mut notes = Vec::new();
        // A plugin that did not load may be the one that has a rule.
        if profile.failures.is_empty() {
            notes = names.check_config(&profile.config)?;
            (module.project.iter()).try_for_each(|project| names.check_project(project))?;
        }
        notes.extend_from_slice(&profile.config.notes);
        notes.extend(profile.plugins.iter().flat_map(|plugin| plugin.notes.iter().cloned()));
        profile.notes = notes;
        Ok(profile)
    }
}

fn configure(rule: &'static rules::Rule, config: &Config) -> Result<rules::Configured, Error> {
    let configured = rule.configure(&config.options_for(rule.name));
    configured.map_err(|problem| config.option_error(rule.name, &problem))
}

fn start_plugin(
    spec: &Spec,
    config: &Config,
    settings: &Settings,
    host: &Host,
) -> Result<Configured, Error> {
    let block = &config.plugins[&spec.name];
    let settings = Settings { options: block.options.clone(), ..settings.clone() };
    host.load(spec)
        .and_then(|plugin| plugin.configure(settings))
        .map_err(|error| block.error("Plugin not available", error.to_string()))
}

fn check_options(
    plugin: Configured,
    block: &PluginBlock,
    config: &Config,
) -> Result<Configured, Error> {
    match plugin.problems.first() {
        None => Ok(plugin),
        Some(OptionProblem { rule: Some(rule), message }) => {
            Err(config.option_error(rule, message))
        }
        Some(OptionProblem { rule: None, message }) => {
            Err(block.error("Invalid plugin setting", message.clone()))
        }
    }
}

/// Lists only the rules that the user named, since a ruleset may have thousands.
fn plugin_settings(config: &Config, flags: &Flags) -> Settings {
    let rule = |name: &String| {
        let enabled = config.choice_for(name, flags)?;
        Some((name.clone(), RuleSettings { enabled, options: config.options_for(name) }))
    };
    Settings {
        disabled_by_default: config.disabled_by_default || !flags.only.is_empty(),
        rules: config.rules.keys().chain(flags.rule_names()).filter_map(rule).collect(),
        ..Settings::default()
    }
}

impl From<plugin::Error> for Error {
    fn from(error: plugin::Error) -> Self {
        Self::new(error.to_string())
    }
}
