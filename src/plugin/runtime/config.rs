//! Wasmtime's settings. `build.rs` shares this file: compiled code loads only under its own.

use wasmtime::{Config, Result};

/// What every guest runs under.
pub(super) fn common() -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true);
    config.wasm_backtrace_max_frames(None);
    config.generate_address_map(false);
    // By default each instance reserves 4 GiB to spare bounds checks, which `ulimit -v` refuses.
    config.memory_reservation(0);
    config.memory_reservation_for_growth(16 << 20);
    config.memory_guard_size(64 << 10);
    config
}

/// For the official rulesets. Naming the target turns off the detection of CPU features, so the
/// code runs on any processor that rlint itself does.
pub(super) fn precompiled(target: &str) -> Result<Config> {
    let mut config = common();
    config.target(target)?;
    // The two builds of wasmtime have different features, which must not decide these.
    config.gc_support(false);
    config.concurrency_support(false);
    Ok(config)
}
