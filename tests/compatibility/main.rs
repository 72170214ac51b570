//! What was written against release 2812d65 keeps working.
//!
//! The folder of that name holds the example ruleset as it was then: built, and as source. Never
//! edit or rebuild it. If a test here fails, or does not compile, today's code broke a promise.

// The names by which the frozen tests know their own ruleset and the test helpers.
extern crate query as rlint_query;
extern crate self as rlint_ruleset_acme;

mod built_plugin;

#[rustfmt::skip]
#[allow(warnings, unsafe_code, clippy::all, clippy::pedantic)]
#[path = "2812d65/ruleset/src/lib.rs"]
mod frozen_source;

#[rustfmt::skip]
#[allow(warnings, clippy::all, clippy::pedantic)]
#[path = "2812d65/ruleset/tests/rules.rs"]
mod frozen_tests;

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use frozen_source::RULESET;

/// A rename across the repository would otherwise repair these tests along with the break.
#[test]
fn the_frozen_files_are_those_of_the_release() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility/2812d65");
    let mut hasher = Sha256::new();
    hasher.update(built_plugin::WASM);
    for name in [
        "src/lib.rs",
        "src/queue_missing_labels.rs",
        "src/queue_renamed_argument.rs",
        "src/values.tsv",
        "tests/rules.rs",
    ] {
        let text = fs::read_to_string(folder.join("ruleset").join(name)).unwrap();
        hasher.update(text.replace('\r', ""));
    }
    assert_eq!(
        BASE64_STANDARD.encode(hasher.finalize()),
        "l54LZ+UcLRgjpSppMJ6I4J0ipTLpjKX7y/1fRoLCxOc="
    );
}
