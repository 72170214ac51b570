//! The plugin host: finds, loads and runs rulesets. `docs/protocol.md` describes what crosses over.
//!
//! [`Host::load`] gives a [`Plugin`], and [`Plugin::configure`] makes of it a
//! [`Ruleset`](diagnostic::Ruleset) for one config, which any number of threads can use.

mod archive;
mod configured;
mod error;
mod go_program;
mod grant;
mod install;
mod loaded;
mod locate;
mod pgp;
mod release;
mod ruleset;
mod runtime;
mod valid_values;

use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

pub use configured::Configured;
pub use error::{Error, Fault};
pub use grant::CloudPolicy;
pub use install::{Installed, install};
pub use loaded::Plugin;
pub use locate::{Release, Spec, Verification, folder};
pub use rlint_sdk::protocol::{Manifest, OptionProblem, RuleSettings, Settings};
pub use ruleset::describe;
pub use runtime::Limits;
use runtime::{Engines, Library};
pub use valid_values::valid_values;

/// The plugins of one run. It costs nothing until one is loaded.
#[derive(Default)]
pub struct Host {
    /// Set it before loading a plugin. Without one, `deep_check` is off.
    pub cloud_policy: Option<CloudPolicy>,
    engines: Engines,
    native: Vec<Arc<Plugin>>,
    /// By what names it, and by whether it is the larger build of an official ruleset.
    loaded: Mutex<FxHashMap<(Spec, bool), Loaded>>,
}

type Loaded = Result<Arc<Plugin>, Error>;

impl Host {
    pub fn with_limits(limits: Limits) -> Self {
        let mut host = Self::default();
        host.engines.limits = limits;
        host
    }

    /// The rulesets that rlint embeds.
    pub fn official_names() -> impl Iterator<Item = &'static str> {
        Engines::official_names()
    }

    /// Loads a native library, which from now on stands for the plugin of its name. It runs with
    /// the user's rights, so `path` must come from the command line and never from a file.
    pub fn load_native(&mut self, path: &Path) -> Result<Arc<Plugin>, Error> {
        let label = files::path_text(path).into_owned();
        let program = Library::open(path).map_err(|fault| fault.of(&label))?;
        let mut plugin = Plugin::start(&label, program)?;
        let name = plugin.manifest().name.clone();
        plugin.name = name;
        let plugin = self.admit(plugin, false);
        Ok(self.native.push_mut(plugin).clone())
    }

    /// Whether the plugin is one of tflint's, which [`Self::load`] does not take. Every other kind of
    /// the same name wins.
    pub fn is_go_program(&self, spec: &Spec) -> bool {
        !spec.is_official()
            && self.native.iter().all(|plugin| plugin.name != spec.name)
            && spec.has_only_go_program()
    }

    /// Loads a plugin, once however many configs name it. An official one can describe its rules
    /// about plans, but not run them.
    pub fn load(&self, spec: &Spec) -> Result<Arc<Plugin>, Error> {
        self.load_build(spec, false)
    }

    /// The same for a run in which those rules may be on.
    pub fn load_with_plans(&self, spec: &Spec) -> Result<Arc<Plugin>, Error> {
        self.load_build(spec, spec.is_official())
    }

    fn load_build(&self, spec: &Spec, with_plans: bool) -> Loaded {
        if let Some(native) = self.native.iter().rfind(|plugin| plugin.name == spec.name) {
            return Ok(native.clone());
        }
        let key = if spec.is_official() {
            Spec { name: spec.name.clone(), ..Spec::default() }
        } else {
            spec.clone()
        };
        let mut loaded = self.loaded.lock().expect("nothing panics with the lock");
        loaded.entry((key, with_plans)).or_insert_with(|| self.start(spec, with_plans)).clone()
    }

    fn start(&self, spec: &Spec, with_plans: bool) -> Loaded {
        let program = if spec.is_official() {
            self.engines.official(&spec.name, with_plans)
        } else {
            spec.read().and_then(|wasm| self.engines.compile(&wasm))
        };
        let program = program.map_err(|fault| fault.of(&spec.name))?;
        Ok(self.admit(Plugin::start(&spec.name, program)?, spec.is_official()))
    }

    fn admit(&self, mut plugin: Plugin, is_official: bool) -> Arc<Plugin> {
        if let Some(policy) = &self.cloud_policy {
            plugin.grant = policy.grant(&plugin.name, is_official);
        }
        Arc::new(plugin)
    }
}
