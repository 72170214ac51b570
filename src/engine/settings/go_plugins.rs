//! Starts the Go plugins of a config.

use std::path::Path;

use diagnostic::{Error, Ruleset};
use tflint::{ConfigFile, GoRuleset, Launch};

use super::job::Assignment;
use super::setup::Setup;
use crate::config::{Config, PLUGIN_KEYS, RULE_KEYS};
use crate::plugin::{self, Fault, Manifest, Settings, Spec};

pub(super) fn start(
    setup: &Setup,
    config: &Config,
    settings: &Settings,
    module: &Assignment,
    spec: &Spec,
) -> Result<GoRuleset, plugin::Error> {
    let program = spec.trusted_go_program(&setup.folder).map_err(|fault| fault.of(&spec.name))?;
    // tflint runs a plugin in the module's folder, but one that modules share has only one folder.
    let config_folder = module.config.path.as_deref().map(|path| files::join(path, ".."));
    let folder: &Path =
        if config_folder.as_ref() == Some(&module.home) { &module.home } else { &setup.folder };
    let launch = Launch {
        name: spec.name.clone(),
        program,
        folder: setup.files.absolute(folder).into(),
        config: config.file.as_ref().map(|file| ConfigFile::new(file, PLUGIN_KEYS, RULE_KEYS)),
        rules: settings.rules.iter().map(|(name, rule)| (name.clone(), rule.enabled)).collect(),
        disabled_by_default: settings.disabled_by_default,
        only: setup.flags.only.clone(),
        fixes: setup.flags.fixes,
        is_serial: setup.flags.no_parallel_runners,
    };
    GoRuleset::start(&setup.go_sessions, launch).map_err(|fault| Fault::Go(fault).of(&spec.name))
}

/// Adds `plugins` to `rulesets`, and gives their names and versions.
pub(super) fn add(
    plugins: Vec<GoRuleset>,
    rulesets: &mut Vec<Box<dyn Ruleset>>,
    config: &Config,
) -> Result<Vec<Manifest>, Error> {
    let mut manifests = Vec::new();
    for plugin in plugins {
        refuse_shared_names(&plugin, rulesets, config)?;
        let (name, version) = (plugin.name.clone(), plugin.version.clone());
        manifests.push(Manifest { name, version, ..Manifest::default() });
        rulesets.push(Box::new(plugin));
    }
    Ok(manifests)
}

/// Nothing could tell two rules of one name apart. One that is off is no obstacle, since it may be
/// a rule that tflint lacks.
fn refuse_shared_names(
    plugin: &GoRuleset,
    others: &[Box<dyn Ruleset>],
    config: &Config,
) -> Result<(), Error> {
    let names: Vec<_> = plugin.rule_names().cloned().collect();
    for other in others {
        let mut shared = other.rules(Some(&names))?.into_iter();
        if let Some(listed) = shared.find(|it| it.is_enabled && !it.is_retired) {
            let (label, rule) = (plugin.label(), &listed.rule.name);
            let message = format!(
                "plugin \"{label}\" has a rule `{rule}`, and so has another enabled plugin; disable one of the two"
            );
            return Err(config.plugins[label].error("Repeated rule", message));
        }
    }
    Ok(())
}
