//! Finding a plugin's file.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use rlint::plugin::{self, Fault, Host, Release, Spec};

use crate::support::{ACME, Folder};

fn fault(spec: &Spec) -> Fault {
    Host::default().load(spec).err().unwrap().fault
}

fn released(spec: Spec, source: &str, version: &str) -> Spec {
    let (source, version) = (source.into(), version.into());
    let release = Some(Release { source, version });
    Spec { release, ..spec }
}

#[test]
fn plugin_dir_is_relative_to_the_working_folder_or_home() {
    let folder = |configured: &str| plugin::folder(Some(Path::new(configured)), Path::new("net"));
    assert_eq!(folder("tools"), Path::new("net/tools"));
    assert_eq!(folder("~/tools"), std::env::home_dir().unwrap().join("tools"));
}

#[test]
fn a_release_is_under_its_source_and_version() {
    let folder = Folder::new();
    folder.write("github.com/acme/rules/1.2.0/rlint-ruleset-acme.wasm", ACME);
    let spec = |version| released(folder.spec("acme"), "github.com/acme/rules", version);
    assert!(Host::default().load(&spec("1.2.0")).is_ok());
    assert!(fault(&spec("1.3.0")).to_string().ends_with("run `rlint --init`"));
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let message = fault(&Folder::new().spec("gogle")).to_string();
    assert!(message.ends_with("did you mean \"google\"?"), "{message}");
}

#[test]
fn a_go_program_counts_until_there_is_a_wasm_file() {
    let folder = Folder::new();
    folder.write(&format!("tflint-ruleset-opa{EXE_SUFFIX}"), b"\x7fELF");
    assert!(Host::default().is_go_program(&folder.spec("opa")));
    assert!(!Host::default().is_go_program(&folder.with("opa", ACME)));
}

#[test]
fn a_file_that_is_not_wasm_is_refused() {
    let folder = Folder::new();
    for content in [&b""[..], b"\x7fELF", &ACME[..1000]] {
        assert!(matches!(fault(&folder.with("acme", content)), Fault::NotAPlugin(_)));
    }
}

#[test]
fn a_config_cannot_leave_the_plugin_folder() {
    let folder = Folder::new();
    let specs = [
        folder.spec("x/../../y"),
        released(folder.spec("acme"), "../../up", "1.0.0"),
        released(folder.spec("acme"), "/etc/acme", "1.0.0"),
        released(folder.spec("acme"), "github.com/acme", "1.0.0"),
        released(folder.spec("acme"), "github.com/acme/rules", ".."),
    ];
    for spec in specs {
        assert!(matches!(fault(&spec), Fault::BadOrigin { .. }), "{spec:?}");
    }
}

#[test]
fn the_pin_is_checked_at_every_load() {
    let folder = Folder::new();
    let sha256 = Some("0".repeat(64));
    let spec = Spec { sha256, ..folder.with("acme", ACME) };
    assert!(matches!(fault(&spec), Fault::WrongChecksum { .. }));
}

#[test]
fn a_file_over_64_mib_is_refused() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.write("rlint-ruleset-acme.wasm", b""));
    file.unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(fault(&folder.spec("acme")), Fault::TooLarge(64 << 20));
}
