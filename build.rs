//! Compiles the official rulesets to machine code, so that no run of rlint has to.

#[path = "src/plugin/runtime/config.rs"]
mod config;

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use wasmtime::{Config, Engine, OptLevel, RegallocAlgorithm, Result};

const GUESTS: &str = "src/plugin/official";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={GUESTS}");
    let target = env::var("TARGET")?;
    println!("cargo::rustc-env=RLINT_TARGET={target}");

    let mut config = config::precompiled(&target)?;
    if env::var("OPT_LEVEL")? == "0" {
        config.cranelift_opt_level(OptLevel::None);
        config.cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass);
    }
    without_spectre_guards(&mut config);
    let engine = Engine::new(&config)?;
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut guests = Vec::new();
    for entry in fs::read_dir(GUESTS)? {
        guests.push(entry?.path());
    }
    guests.retain(|path| path.extension().is_some_and(|ending| ending == "wasm"));
    guests.sort();
    let entries: String = thread::scope(|scope| {
        let jobs: Vec<_> =
            (guests.iter()).map(|guest| scope.spawn(|| compile(&engine, guest, &out))).collect();
        let results = jobs.into_iter().map(|job| job.join().expect("no panic"));
        results.collect::<Result<_>>()
    })?;
    Ok(fs::write(out.join("official.rs"), format!("&[{entries}]"))?)
}

/// The guards keep hostile code from reading the host's memory by timing. These rulesets are
/// rlint's own code, and their accesses are still checked against their memory's bounds.
#[expect(unsafe_code, reason = "Wasmtime has no other way to set this")]
fn without_spectre_guards(config: &mut Config) {
    // SAFETY: the setting changes only what happens on a path that the processor mispredicts.
    unsafe { config.cranelift_flag_set("enable_heap_access_spectre_mitigation", "false") };
}

/// Returns the guest's entry in the list of official rulesets.
#[expect(clippy::unnecessary_debug_formatting, reason = "it writes Rust string literals")]
fn compile(engine: &Engine, guest: &Path, out: &Path) -> Result<String> {
    let name = guest.file_stem().unwrap_or_default();
    let compiled = out.join(name).with_extension("cwasm");
    fs::write(&compiled, engine.precompile_module(&fs::read(guest)?)?)?;
    Ok(format!("guest!({name:?}, {compiled:?}),"))
}
