//! Plugins as the command line loads them.

use std::process::Command;

use crate::support::{Folder, native_acme};

const MODULE: &[u8] = b"resource \"acme_queue\" \"a\" {\n  tier = \"gold\"\n}\n";

/// The exit status, and all that was printed.
fn run(folder: &Folder, config: &str, flag: &str) -> (Option<i32>, String) {
    folder.write("main.tf", MODULE);
    folder.write(".tflint.hcl", config.as_bytes());
    let output = Command::new(env!("CARGO_BIN_EXE_rlint"))
        .arg(flag)
        .current_dir(folder.path())
        .env_remove("TFLINT_CONFIG_FILE")
        .env("TFLINT_PLUGIN_DIR", folder.path())
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat());
    (output.status.code(), printed.unwrap())
}

#[test]
fn a_plugin_that_does_not_load_is_an_error_beside_the_other_findings() {
    let folder = Folder::new();
    let wat = r#"(module (import "env" "now" (func)))"#;
    folder.with("bad", &wat::parse_str(wat).unwrap());
    let config = r#"rule "bad_one" { enabled = true }"#;
    let (status, printed) = run(&folder, config, "--enable-plugin=bad");
    assert_eq!(status, Some(1));
    assert!(printed.contains("terraform_required_version"), "{printed}");
    assert!(!printed.contains("No enabled plugin"), "{printed}");
    assert!(printed.contains("plugin \"bad\" imports `env.now`"), "{printed}");
}

#[test]
fn a_flag_loads_a_native_library_and_a_retired_rule_is_a_note() {
    let library = format!("--native-plugin={}", files::path_text(&native_acme()));
    let config = r#"rule "acme_queue_invalid_zone" { enabled = true }"#;
    let (status, printed) = run(&Folder::new(), config, &library);
    assert_eq!(status, Some(2));
    assert!(printed.contains("acme_queue_invalid_tier"), "{printed}");
    assert!(printed.contains("acme_queue_invalid_zone"), "{printed}");
}

#[test]
fn a_retired_rule_is_a_note_when_a_flag_enables_it() {
    let folder = Folder::new();
    folder.with("acme", include_bytes!("acme.wasm"));
    for (flag, is_noted) in [("only", true), ("enable-rule", true), ("disable-rule", false)] {
        let flag = format!("--{flag}=acme_queue_invalid_zone");
        let (status, printed) = run(&folder, r#"plugin "acme" { enabled = true }"#, &flag);
        assert_ne!(status, Some(1), "{printed}");
        assert_eq!(printed.contains("is retired"), is_noted, "{printed}");
    }
}

#[test]
fn a_finding_on_a_secret_does_not_quote_it() {
    let folder = Folder::new();
    let root = r#"
resource "aws_acm_certificate" "a" { private_key = "hunter2" }
resource "aws_fsx_ontap_file_system" "a" { fsx_admin_password = "hunter2" }
module "db" {
  source = "./db"
  word   = "hunter2"
}
"#;
    let child = "variable \"word\" {}\nresource \"aws_db_instance\" \"a\" { password = var.word }";
    folder.write("secrets.tf", root.as_bytes());
    folder.write("db/main.tf", child.as_bytes());
    let config = "plugin \"terraform\" { enabled = false }\nplugin \"aws\" { enabled = true }\n\
                  rule \"aws_acm_certificate_lifecycle\" { enabled = false }";
    let (_, printed) = run(&folder, config, "--enable-rule=aws_write_only_arguments");
    for place in ["secrets.tf:2:", "secrets.tf:3:", "secrets.tf:6:"] {
        assert!(printed.contains(place), "{printed}");
    }
    assert!(!printed.contains("hunter2"), "{printed}");
}

#[test]
fn a_schema_that_a_plugin_serves_is_checked_under_strict() {
    let replies = [
        r#"{"Ok":{"name":"lake","version":"1","findings":[],"schema":{"source":"hashicorp/acme","version":"1.2.0"}}}"#,
        r#"{"Ok":["acme_queue"]}"#,
        r#"{"Ok":{"attributes":{"tiers":{"type":"string","optional":true}}}}"#,
    ];
    let data = |at: usize| format!("(data (i32.const {}) {:?})", (at + 1) * 1024, replies[at]);
    let reply = |at: usize| {
        format!("(call $reply (i32.const {}) (i32.const {}))", (at + 1) * 1024, replies[at].len())
    };
    // The request's name starts at its third byte.
    let is = |word: &[u8; 4]| {
        format!("(i32.eq (i32.load (i32.const 6)) (i32.const {}))", i32::from_le_bytes(*word))
    };
    let wat = format!(
        r#"(module
          (import "rlint" "read" (func $read (param i32)))
          (import "rlint" "reply" (func $reply (param i32 i32)))
          (memory (export "memory") 1)
          {} {} {}
          (func (export "rlint_protocol") (result i32) (i32.const 1))
          (func (export "rlint_call") (param i32)
            (call $read (i32.const 0))
            (if {} (then {}) (else (if {} (then {}) (else {}))))))"#,
        data(0),
        data(1),
        data(2),
        is(b"ma_t"),
        reply(1),
        is(b"ma\":"),
        reply(2),
        reply(0),
    );
    let folder = Folder::new();
    folder.with("lake", &wat::parse_str(wat).unwrap());
    let config = r#"plugin "lake" { enabled = true }"#;
    let finding = "[provider_unknown_argument]: `acme_queue` has no argument `tier`; did you mean";
    let (_, printed) = run(&folder, config, "--strict");
    assert!(printed.contains(finding) && !printed.contains("--provider-schema"), "{printed}");
    let (status, printed) = run(&folder, config, "--no-color");
    assert!(status == Some(2) && !printed.contains("provider_unknown"), "{printed}");
}
