//! The parser through its public API.

mod encoding;
mod errors;
mod format;
mod json;
mod native;
mod oracle;
mod robustness;
mod show;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
