//! Decides which of the plugins' rules about plans run.

use std::sync::Arc;

use rlint_sdk::plan::Preset;
use rules::Registry;

use super::job::Assignment;
use super::profile::is_strict;
use super::setup::Setup;
use crate::config::{Config, Flags};
use crate::plugin::{Error, Host, Plugin, RuleSettings, Settings, Spec};

/// The presets that the flags, the project and the config turn on.
pub(super) fn presets(config: &Config, module: &Assignment, flags: &Flags) -> Vec<Preset> {
    let wants_security = flags.security || module.project.as_ref().is_some_and(|it| it.security);
    let all = [
        (Preset::Default, !config.disabled_by_default),
        (Preset::Strict, is_strict(module, flags)),
        (Preset::Security, wants_security),
    ];
    all.into_iter().filter_map(|(preset, is_on)| is_on.then_some(preset)).collect()
}

fn is_asked_for(presets: &[Preset]) -> bool {
    presets.iter().any(|&preset| preset != Preset::Default)
}

/// Loads a plugin, and adds to `settings` those of its rules that one of `presets` turns on.
pub(super) fn load(
    Setup { host, flags, .. }: &Setup,
    spec: &Spec,
    presets: &[Preset],
    config: &Config,
    settings: &mut Settings,
) -> Result<Arc<Plugin>, Error> {
    let plugin = if is_asked_for(presets) { host.load_with_plans(spec) } else { host.load(spec) }?;
    for (name, preset) in plugin.plan_rules() {
        if presets.contains(preset) && config.choice_for(name, flags).is_none() {
            let rule = RuleSettings { enabled: true, ..RuleSettings::default() };
            settings.rules.insert(name.clone(), rule);
        }
    }
    let runs_any = plugin.plan_rules().iter().any(|(name, _)| settings.enables(name, false));
    if runs_any { host.load_with_plans(spec) } else { Ok(plugin) }
}

/// The official plugins that the config does not mention, and whose rules about plans are wanted.
/// Like the rules about a provider's schema, those need no `plugin` block.
pub(super) fn implied_plugins(
    presets: &[Preset],
    config: &Config,
    flags: &Flags,
    registry: &Registry,
) -> Vec<Spec> {
    let named = config.rules.keys().chain(flags.rule_names());
    let named: Vec<_> = named.filter(|name| registry.find(name).is_none()).collect();
    let is_wanted = |plugin: &&str| {
        !config.plugins.contains_key(*plugin)
            && (is_asked_for(presets)
                || named.iter().any(|name| name.split('_').any(|word| word == *plugin)))
    };
    let wanted = Host::official_names().filter(is_wanted);
    wanted.map(|name| Spec { name: name.into(), ..Spec::default() }).collect()
}
