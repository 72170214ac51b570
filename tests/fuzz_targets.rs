//! The fuzz targets compile, and pass on a few inputs and on their samples.
//!
//! Their own workspace needs a C++ compiler and builds every dependency again. So their sources
//! are compiled here, and this crate plays the part of the two libraries that they add.

extern crate self as libfuzzer_sys;
extern crate self as rlint_fuzz;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[allow(unreachable_pub, reason = "it is a library's root")]
#[path = "../fuzz/src/lib.rs"]
mod shared;

use shared::*;

const INPUTS: [&str; 4] = [
    "",
    "variable \"é\" {}\nlocals {\n  a = [for b in var.é : \"${b}\"] // c\n}\n",
    r#"{"rule": {"a": {"enabled": true}}}"#,
    "a = \"${",
];

macro_rules! fuzz_target {
    (|$input:ident: &str| $body:block) => {
        #[test]
        fn passes_on_a_few_inputs() {
            fn target($input: &str) $body
            crate::INPUTS.into_iter().for_each(target);
            let name = module_path!().rsplit("::").next().unwrap();
            crate::texts_in(&format!("fuzz/samples/{name}")).for_each(|sample| target(&sample));
        }
    };
}
use fuzz_target;

macro_rules! targets {
    ($($name:ident),*) => {
        const TARGETS: &[&str] = &[$(stringify!($name)),*];

        #[allow(unused_attributes, reason = "each has a `no_main`")]
        #[path = "../fuzz/fuzz_targets"]
        mod targets {
            $(mod $name;)*
        }
    };
}
targets!(
    baseline,
    config,
    evaluator,
    formatter,
    go_plugin,
    iam_policy,
    parser,
    project,
    protocol,
    rule_file,
    skip_comments
);

fn read(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// Nothing if there is no such folder.
fn texts_in(folder: &str) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    entries.into_iter().flatten().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
}

fn manifest(name: &str) -> toml::Table {
    toml::from_str(&read(name)).unwrap()
}

#[test]
fn every_target_is_compiled_here() {
    let manifest = manifest("fuzz/Cargo.toml");
    let programs = manifest["bin"].as_array().unwrap().iter();
    let names: BTreeSet<_> = programs.map(|program| program["name"].as_str().unwrap()).collect();
    assert_eq!(names, TARGETS.iter().copied().collect());
}

/// Here they can use any of rlint's dependencies.
#[test]
fn their_manifest_lists_the_crates_that_they_use() {
    let sources: String = texts_in("fuzz/fuzz_targets").chain(texts_in("fuzz/src")).collect();
    let path_start = regex::Regex::new(r"[^:\w](\w+)::").unwrap();
    let [ours, theirs] = ["Cargo.toml", "fuzz/Cargo.toml"].map(|name| {
        let manifest = manifest(name);
        let tables = ["dependencies", "dev-dependencies"].map(|key| manifest.get(key));
        let crates = tables.into_iter().flatten().flat_map(|it| it.as_table().unwrap().keys());
        crates.map(|name| name.replace('-', "_")).collect::<BTreeSet<_>>()
    });
    for captures in path_start.captures_iter(&sources) {
        let name = &captures[1];
        assert!(theirs.contains(name) || !ours.contains(name), "fuzz/Cargo.toml lacks {name}");
    }
}
