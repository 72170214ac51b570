//! Decides which of the plugins' rules about plans run.

use rlint_sdk::plan::Preset;
use rules::Registry;

use super::job::Assignment;
use super::profile::is_strict;
use crate::config::{Config, Flags};
use crate::plugin::{Host, Plugin, RuleSettings, Settings, Spec};

/// The presets that the flags, the project and the config turn on.
pub(super) fn presets(config: &Config, module: &Assignment, flags: &Flags) -> Vec<Preset> {
    let all = [
        (Preset::Default, !config.disabled_by_default),
        (Preset::Strict, is_strict(module, flags)),
    ];
    all.into_iter().filter_map(|(preset, is_on)| is_on.then_some(preset)).collect()
}

/// Adds to `settings` the plugin's rules that one of `presets` turns on.
pub(super) fn enable(
    settings: &mut Settings,
    plugin: &Plugin,
    presets: &[Preset],
    config: &Config,
    flags: &Flags,
) {
    for (name, preset) in plugin.plan_rules() {
        if presets.contains(preset) && config.choice_for(name, flags).is_none() {
            let rule = RuleSettings { enabled: true, ..RuleSettings::default() };
            settings.rules.insert(name.clone(), rule);
        }
    }
}

/// The official plugins that the config does not mention, and whose rules about plans are wanted.
/// Like the rules about a provider's schema, those need no `plugin` block.
pub(super) fn implied_plugins(
    presets: &[Preset],
    config: &Config,
    flags: &Flags,
    registry: &Registry,
) -> Vec<Spec> {
    let has_preset = presets.iter().any(|&preset| preset != Preset::Default);
    let named = config.rules.keys().chain(flags.rule_names());
    let named: Vec<_> = named.filter(|name| registry.find(name).is_none()).collect();
    let is_wanted = |plugin: &&str| {
        !config.plugins.contains_key(*plugin)
            && (has_preset || named.iter().any(|name| name.split('_').any(|word| word == *plugin)))
    };
    let wanted = Host::official_names().filter(is_wanted);
    wanted.map(|name| Spec { name: name.into(), ..Spec::default() }).collect()
}
