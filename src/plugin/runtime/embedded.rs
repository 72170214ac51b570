//! The machine code of the official rulesets, which `build.rs` compiled.
//!
//! On Linux it lies in the program's own text and runs in place: copying it to fresh pages would
//! take a quarter of a small run.

use std::sync::OnceLock;

use wasmtime::{Config, Engine, Module, Result};

use super::config;
use crate::plugin::Fault;

pub struct Guest {
    pub name: &'static str,
    code: &'static [u8],
    /// Wasmtime finds a module by the address of its code, so a process loads each only once.
    loaded: OnceLock<Result<Module, Fault>>,
}

/// As in a file that is mapped, so that the code is aligned as it was compiled.
#[repr(C, align(4096))]
struct Aligned<T>(T);

macro_rules! guest {
    ($name:literal, $path:literal) => {{
        #[cfg_attr(target_os = "linux", unsafe(link_section = ".text.rulesets"))]
        static CODE: Aligned<[u8; include_bytes!($path).len()]> = Aligned(*include_bytes!($path));
        static GUEST: Guest = Guest { name: $name, code: &CODE.0, loaded: OnceLock::new() };
        &GUEST
    }};
}

pub static GUESTS: &[&Guest] = include!(concat!(env!("OUT_DIR"), "/official.rs"));

impl Guest {
    /// `engine` has this module's [`config`], and is the same on every call.
    pub fn module(&self, engine: &Engine) -> Result<&Module, Fault> {
        let load = || {
            // SAFETY: `build.rs` made these bytes with `Engine::precompile_module`, and they are
            // static and read-only.
            unsafe {
                match cfg!(target_os = "linux") {
                    true => Module::deserialize_raw(engine, self.code.into()),
                    false => Module::deserialize(engine, self.code),
                }
            }
        };
        let loaded = self.loaded.get_or_init(|| load().map_err(super::engines::unavailable));
        loaded.as_ref().map_err(Fault::clone)
    }
}

pub fn config() -> Result<Config> {
    let mut config = config::precompiled(env!("RLINT_TARGET"))?;
    config.enable_compiler(false);
    if cfg!(target_os = "linux") {
        config.with_custom_code_memory(Some(std::sync::Arc::new(AlreadyExecutable)));
    }
    Ok(config)
}

struct AlreadyExecutable;

impl wasmtime::CustomCodeMemory for AlreadyExecutable {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, _: *const u8, _: usize) -> Result<()> {
        Ok(())
    }

    fn unpublish_executable(&self, _: *const u8, _: usize) -> Result<()> {
        Ok(())
    }
}
