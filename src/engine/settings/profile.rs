//! A config made ready to lint with: flags applied, rules chosen, options compiled, plugins loaded.

use std::ops::BitOr;
use std::sync::Arc;

use diagnostic::{Demands, Error, HIDDEN_NOTE, Inputs, RuleInfo, Ruleset};
use rules::house::{HouseRule, HouseRules};
use rules::{BuiltIn, Registry};
use schema::Schemas;
use terraform::eval::EvalOptions;

use super::go_plugins;
use super::house_rules::RuleFiles;
use super::job::Assignment;
use super::plan_rules;
use super::rule_names::RuleNames;
use super::setup::Setup;
use crate::config::{Config, Flags, PluginBlock};
use crate::plugin::{Configured, Manifest, OptionProblem, Plugin, RuleSettings, Settings, Spec};

pub struct Profile {
    pub config: Arc<Config>,
    pub evaluation: EvalOptions,
    /// The built-in rules, then each plugin, then the house rules.
    pub rulesets: Vec<Box<dyn Ruleset>>,
    /// Those of all the rulesets.
    pub demands: Demands,
    /// Whether values flow through resources and calls for every rule, and linked files are shared.
    pub is_strict: bool,
    pub schemas: Arc<Schemas>,
    /// The rules whose findings `rlint.toml` drops in every file.
    pub(super) rules_off: Vec<String>,
    pub plugins: Vec<Arc<Plugin>>,
    /// The names and versions of the Go plugins among the rulesets.
    pub go_plugins: Vec<Manifest>,
    /// Whether or not they run.
    pub house_rules: Vec<Arc<HouseRule>>,
    /// Why enabled plugins and house rules did not load. The other rules run without them.
    pub failures: Vec<Error>,
    pub notes: Vec<String>,
    /// What findings could quote of a config that is outside the repository.
    pub hidden_texts: Vec<String>,
    pub(super) registry: Arc<Registry>,
}

impl Profile {
    pub(super) fn new(
        setup: &Setup,
        config: Arc<Config>,
        module: &Assignment,
        specs: &[Spec],
        rule_files: &RuleFiles,
    ) -> Result<Self, Error> {
        let presets = plan_rules::presets(&config, module, &setup.flags);
        let shared = plugin_settings(&config, &setup.flags);
        let start = |spec: &Spec| {
            let mut settings = shared.clone();
            let plugin = plan_rules::load(setup, spec, &presets, &config, &mut settings)?;
            match config.plugins.get(&spec.name) {
                Some(block) => {
                    plugin.configure(Settings { options: block.options.clone(), ..settings })
                }
                None => plugin.configure_implied(settings),
            }
        };
        let (mut configured, mut failures) = (Vec::new(), Vec::new());
        let mut go_rulesets = Vec::new();
        for spec in specs {
            let block = &config.plugins[&spec.name];
            let started = if setup.host.is_go_program(spec) {
                go_plugins::start(setup, &config, &shared, module, spec)
                    .map(|ruleset| go_rulesets.push(ruleset))
            } else {
                match start(spec) {
                    Ok(plugin) => {
                        configured.push(check_options(plugin, block, &config)?);
                        Ok(())
                    }
                    Err(error) => Err(error),
                }
            };
            if let Err(error) = started {
                let failure = block.error("Plugin not available", error.to_string());
                let may_quote_pin = spec.sha256.is_some()
                    && module.project.as_ref().is_some_and(|project| project.is_outside);
                failures.push(module.conceal(failure).concealed_if(|_| may_quote_pin));
            }
        }
        let plugins: Vec<_> = configured.iter().map(|it| Arc::clone(it.plugin())).collect();
        for spec in plan_rules::implied_plugins(&presets, &config, &setup.flags, &setup.registry) {
            match start(&spec) {
                Ok(plugin) => configured.push(plugin),
                Err(error) => failures.push(error.into()),
            }
        }
        let mut notes = config.notes.clone();
        notes.extend(configured.iter().flat_map(|plugin| plugin.notes.iter().cloned()));
        let rules_off = module.project.iter().flat_map(|it| it.severities.off_everywhere());
        let rules_off: Vec<_> = rules_off.cloned().collect();
        let asked = setup.flags.only.iter().chain(&setup.flags.enable_rules);
        notes.extend(asked.filter(|rule| rules_off.contains(rule)).map(|rule| {
            format!("{rule} reports nothing where its severity in rlint.toml is \"off\"")
        }));
        let third_party = plugins.iter().filter(|plugin| {
            specs.iter().any(|spec| spec.name == plugin.name() && !spec.is_official())
        });
        let (built_in, schemas) = built_in(setup, &config, module, third_party)?;
        let mut rulesets: Vec<Box<dyn Ruleset>> = vec![Box::new(built_in)];
        rulesets.extend(configured.into_iter().map(|plugin| Box::new(plugin) as Box<dyn Ruleset>));
        let go_plugins = go_plugins::add(go_rulesets, &mut rulesets, &config)?;
        let (house_rules, faults) = rule_files.beside(&rulesets);
        failures.extend(faults);
        if !house_rules.is_empty() {
            let is_enabled = |name: &str| config.choice_for(name, &setup.flags).unwrap_or(true);
            rulesets.push(Box::new(HouseRules::new(&house_rules, is_enabled)));
        }

        let is_strict = is_strict(module, &setup.flags);
        let of_mode = Demands { plans: is_strict, ..Demands::default() };
        let demands = rulesets.iter().map(|it| it.demands()).fold(of_mode, BitOr::bitor);
        let of_project = module.project.iter().flat_map(|project| &project.environments);
        let mut profile = Self {
            evaluation: EvalOptions {
                reads_installed: demands.plans,
                environment_globs: of_project.chain(&setup.flags.environments).cloned().collect(),
                ..config.evaluation(&setup.flags, module.is_config_outside)
            },
            hidden_texts: Vec::new(),
            demands,
            is_strict,
            schemas,
            rules_off,
            registry: Arc::clone(&setup.registry),
            config,
            rulesets,
            plugins,
            go_plugins,
            house_rules,
            failures,
            notes,
        };
        // A plugin that did not load may be the one that has a rule.
        if profile.failures.is_empty() {
            let names = RuleNames::of([&profile]);
            let retired = names.check_config(&profile.config)?;
            module.project.iter().try_for_each(|project| names.check_project(project))?;
            profile.notes.extend(retired);
        }
        if module.is_config_outside {
            profile.hidden_texts = profile.config.option_texts();
            profile.notes.fill(HIDDEN_NOTE.into());
        }
        Ok(profile)
    }

    pub(crate) fn may_quote_values(&self, rule: &RuleInfo) -> bool {
        rule.needs.inputs != Inputs::None || !self.is_built_in(&rule.name)
    }
}

pub(super) fn is_strict(module: &Assignment, flags: &Flags) -> bool {
    flags.strict || (module.project.as_ref()).is_some_and(|project| project.strict)
}

fn built_in<'p>(
    setup: &Setup,
    config: &Config,
    module: &Assignment,
    third_party: impl Iterator<Item = &'p Arc<Plugin>>,
) -> Result<(BuiltIn, Arc<Schemas>), Error> {
    let Setup { registry, flags, providers, .. } = setup;
    let is_strict = is_strict(module, flags);
    let chosen = config.built_in_rules(registry, flags, is_strict)?;
    let enabled = chosen.iter().map(|entry| {
        let name = entry.rule.name();
        entry
            .rule
            .configure(&config.options_for(name))
            .map_err(|problem| config.option_error(name, &problem))
    });
    let schemas = Arc::new(providers.select(registry, &chosen, is_strict, third_party));
    let available =
        config.available_rules(registry, flags).map(|entry| Arc::clone(&entry.rule.info));
    let enabled = enabled.collect::<Result<_, _>>()?;
    Ok((BuiltIn::new(available.collect(), enabled, Arc::clone(&schemas)), schemas))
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
