//! Turns WASM into programs, starting each engine only when a plugin needs it.

use std::sync::OnceLock;
use std::thread;

use wasmtime::{Config, Engine, Module, Strategy};

use super::wasm::{TICK, WasmProgram};
use super::{Limits, Program, config, embedded};
use crate::plugin::Fault;

/// Stated, since the default comes from the environment and may be more than the system gives.
const CLOCK_STACK_SIZE: usize = 256 << 10;

/// Ends the name of the build of an official ruleset that can also run its rules about plans. It is
/// twice as large, and loading takes time with the size.
const WITH_PLANS: &str = "-plans";

type Started = OnceLock<Result<Engine, Fault>>;

#[derive(Default)]
pub(crate) struct Engines {
    pub limits: Limits,
    compiling: Started,
}

impl Engines {
    pub(crate) fn official_names() -> impl Iterator<Item = &'static str> {
        embedded::GUESTS.iter().map(|guest| guest.name).filter(|name| !name.ends_with(WITH_PLANS))
    }

    /// Loads the official ruleset `name`.
    pub(crate) fn official(&self, name: &str, with_plans: bool) -> Result<Box<dyn Program>, Fault> {
        static ENGINE: Started = OnceLock::new();
        let name = [name, if with_plans { WITH_PLANS } else { "" }].concat();
        let found = embedded::GUESTS.iter().find(|guest| guest.name == name);
        let guest = found.expect("the name is one of `official_names`");
        WasmProgram::link(guest.module(start(&ENGINE, embedded::config)?)?, self.limits)
    }

    /// Compiles anyone else's ruleset.
    pub(crate) fn compile(&self, wasm: &[u8]) -> Result<Box<dyn Program>, Fault> {
        let engine = start(&self.compiling, || {
            let mut config = config::common();
            if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
                config.strategy(Strategy::Winch);
            }
            Ok(config)
        })?;
        let module = Module::from_binary(engine, wasm).map_err(|error| {
            let cause = error.root_cause().to_string();
            Fault::NotAPlugin(format!("it is not valid WebAssembly: {cause}"))
        })?;
        WasmProgram::link(&module, self.limits)
    }
}

/// Starts an engine, and the clock behind its time limit.
fn start(slot: &Started, config: fn() -> wasmtime::Result<Config>) -> Result<&Engine, Fault> {
    let started = slot.get_or_init(|| {
        let engine = config().and_then(|config| Engine::new(&config));
        let engine = engine.map_err(unavailable)?;
        let weak = engine.weak();
        let clock = move || {
            while let Some(()) = weak.upgrade().map(|engine| engine.increment_epoch()) {
                thread::sleep(TICK);
            }
        };
        thread::Builder::new().stack_size(CLOCK_STACK_SIZE).spawn(clock).map_err(unavailable)?;
        Ok(engine)
    });
    started.as_ref().map_err(Fault::clone)
}

pub(super) fn unavailable(error: impl std::fmt::Display) -> Fault {
    Fault::Unavailable(format!("{error:#}"))
}
