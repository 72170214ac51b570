//! Reads each config and resolves each profile once, however many modules use it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostic::Error;
use files::FileSystem;
use rustc_hash::FxHashMap;

use super::house_rules::RuleFiles;
use super::job::Assignment;
use super::profile::{Profile, is_strict};
use super::setup::Setup;
use crate::config::{BUILT_IN_PLUGIN, Config, Flags, PluginBlock, Signature};
use crate::output::Format;
use crate::plugin::{self, Release, Spec, Verification};

/// What a profile is made from, besides the flags.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    config: Option<PathBuf>,
    project: Option<PathBuf>,
    plugins: Vec<Spec>,
    /// Set if that folder has house rules.
    rule_home: Option<Arc<Path>>,
    is_config_outside: bool,
}

pub(super) struct Profiles<'s> {
    setup: &'s Setup,
    files: FileSystem,
    /// By path, and by whether that is outside the repository.
    configs: FxHashMap<(Option<PathBuf>, bool), Result<Arc<Config>, Error>>,
    /// By the folder that may hold them.
    rule_files: FxHashMap<Arc<Path>, RuleFiles>,
    resolved: FxHashMap<Key, Result<Arc<Profile>, Error>>,
    /// By config, and by whether the flag or the project asks for the strict rules.
    reads_units: FxHashMap<(Option<PathBuf>, bool), bool>,
}

impl<'s> Profiles<'s> {
    pub(super) fn new(setup: &'s Setup, files: FileSystem) -> Self {
        let (configs, rule_files, resolved, reads_units) = Default::default();
        Self { setup, files, configs, rule_files, resolved, reads_units }
    }

    pub(super) fn resolve(&mut self, module: &Assignment) -> Result<Arc<Profile>, Error> {
        let config = self.config(module)?;
        let rule_files = self.rule_files.entry(Arc::clone(&module.rule_home));
        let rule_files = rule_files.or_insert_with_key(|home| {
            RuleFiles::load(self.setup, &self.files, home, module.project.as_deref())
        });
        let key = Key {
            rule_home: rule_files.is_particular.then(|| Arc::clone(&module.rule_home)),
            config: module.config.path.clone(),
            project: module.project.as_ref().map(|project| project.path.clone()),
            plugins: specs(&config, module, &self.setup.flags),
            is_config_outside: module.is_config_outside,
        };
        let resolve = |key: &Key| {
            Profile::new(self.setup, config, module, &key.plugins, rule_files).map(Arc::new)
        };
        let profile = self.resolved.entry(key).or_insert_with_key(resolve).clone();
        profile.map_err(|error| module.conceal(error))
    }

    /// Whether a rule that runs has use for a `terragrunt.hcl`. It asks without loading plugins, and
    /// without making the config one of the run's.
    pub(super) fn reads_units(&mut self, module: &Assignment) -> bool {
        let Setup { flags, registry, .. } = self.setup;
        let look = |(_, is_strict): &(Option<PathBuf>, bool)| {
            let config = load(self.setup, &self.files, module);
            let rules = config.and_then(|it| it.built_in_rules(registry, flags, *is_strict));
            rules.map_or(*is_strict, |rules| rules.iter().any(|it| it.rule.info.needs.reads_units))
        };
        let key = (module.config.path.clone(), is_strict(module, flags));
        *self.reads_units.entry(key).or_insert_with_key(look)
    }

    /// The profiles that resolved, in no order.
    pub(super) fn resolved(&self) -> Vec<Arc<Profile>> {
        self.resolved.values().flatten().cloned().collect()
    }

    pub(super) fn common_format(&self) -> Option<Format> {
        let mut formats = self.configs.values().flatten().map(|config| config.format);
        let first = formats.next()??;
        formats.all(|format| format == Some(first)).then_some(first)
    }

    /// Whether every config and every plugin loaded, so that all rule names are known.
    pub(super) fn all_resolved(&self) -> bool {
        let is_whole = |profile: &Arc<Profile>| profile.failures.is_empty();
        self.configs.values().all(Result::is_ok)
            && (self.resolved.values()).all(|profile| profile.as_ref().is_ok_and(is_whole))
    }

    /// The plugins that the module's config enables, but for the built-in one.
    pub(super) fn plugins(&mut self, module: &Assignment) -> Result<Vec<Spec>, Error> {
        Ok(specs(&*self.config(module)?, module, &self.setup.flags))
    }

    fn config(&mut self, module: &Assignment) -> Result<Arc<Config>, Error> {
        self.configs
            .entry((module.config.path.clone(), module.is_config_outside))
            .or_insert_with(|| load(self.setup, &self.files, module).map(Arc::new))
            .clone()
    }
}

fn load(setup: &Setup, files: &FileSystem, module: &Assignment) -> Result<Config, Error> {
    let read = |path| Config::load(files, path, module.is_config_outside);
    let config = module.config.path.as_deref().map(read).transpose()?;
    Ok(config.unwrap_or_default().with_flags(&setup.flags))
}

fn specs(config: &Config, module: &Assignment, flags: &Flags) -> Vec<Spec> {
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
            spec.is_allowed = flags.allow_plugins.contains(name);
            spec.verification = match (block.signature, block.signing_key.clone()) {
                (Signature::None, _) => Verification::Off,
                (Signature::Attestation, _) => Verification::Attestation,
                (Signature::Auto, None) => Verification::NotAsked,
                (Signature::Auto | Signature::Pgp, key) => Verification::Pgp(key),
            };
        }
        spec
    };
    let blocks = config.plugins.iter();
    blocks.filter(|(name, block)| block.enabled && *name != BUILT_IN_PLUGIN).map(spec).collect()
}
