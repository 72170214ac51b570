//! The machine code of the official rulesets, which `build.rs` compiled.

use std::sync::OnceLock;

use wasmtime::{Config, Engine, Module, Result};

use super::config;
use crate::plugin::Fault;

pub(super) struct Guest {
    pub name: &'static str,
    code: &'static [u8],
    /// Loading copies the code to executable pages, so a process does it once.
    loaded: OnceLock<Result<Module, Fault>>,
}

macro_rules! guest {
    ($name:literal, $path:literal) => {{
        static GUEST: Guest =
            Guest { name: $name, code: include_bytes!($path), loaded: OnceLock::new() };
        &GUEST
    }};
}

pub(super) static GUESTS: &[&Guest] = include!(concat!(env!("OUT_DIR"), "/official.rs"));

impl Guest {
    /// `engine` has this module's [`config`], and is the same on every call.
    #[expect(unsafe_code, reason = "it loads machine code")]
    pub(super) fn module(&self, engine: &Engine) -> Result<&Module, Fault> {
        // SAFETY: `build.rs` made these bytes with `Engine::precompile_module`.
        let load = || unsafe { Module::deserialize(engine, self.code) };
        let loaded = self.loaded.get_or_init(|| load().map_err(super::engines::unavailable));
        loaded.as_ref().map_err(Fault::clone)
    }
}

pub(super) fn config() -> Result<Config> {
    let mut config = config::precompiled(env!("RLINT_TARGET"))?;
    config.enable_compiler(false);
    Ok(config)
}
