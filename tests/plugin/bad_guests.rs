//! A guest that misbehaves is an error that names it, beside the other plugins' findings.

use std::time::Duration;

use rlint::plugin::{Fault, Host, Limits, Settings};
use serde_json::json;

use crate::support::{Folder, acme, lint};

const MODULE: &str = "resource \"acme_queue\" \"é\" {\n  tier = \"gold\"\n}\n";

/// Where [`guest`] puts its `text`.
const TEXT: usize = 2048;

/// A guest that loads and takes its config properly, then runs `check` for each module.
fn guest(check: &str, text: &str) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    // One reply does for both requests, since readers ignore the fields of the other.
    let welcome = r#"{"Ok":{"name":"bad","version":"1","addresses":["*"]}}"#;
    format!(
        r#"(module
          (import "rlint" "read" (func $read (param i32)))
          (import "rlint" "ask" (func $ask (param i32 i32) (result i32)))
          (import "rlint" "reply" (func $reply (param i32 i32)))
          (memory (export "memory") 1)
          (table 1 funcref)
          (data (i32.const 1024) "{}")
          (data (i32.const {TEXT}) "{}")
          (func $recurse (call $recurse))
          (func (export "rlint_protocol") (result i32) (i32.const 1))
          (func (export "rlint_call") (param i32)
            (call $read (i32.const 0))
            (if (i32.eq (i32.load (i32.const 2)) (i32.const {}))
              (then {check})
              (else (call $reply (i32.const 1024) (i32.const {}))))))"#,
        escaped(welcome),
        escaped(text),
        i32::from_le_bytes(*b"chec"),
        welcome.len(),
    )
}

/// A guest that asks for the resources, so that file 0 exists, and then sends `reply`.
fn replying(reply: &str) -> String {
    let question = r#"{"blocks":{"queries":[{"addresses":["resource.*"]}]}}"#;
    let check = format!(
        "(drop (call $ask (i32.const {TEXT}) (i32.const {})))
         (call $reply (i32.const {}) (i32.const {}))",
        question.len(),
        TEXT + question.len(),
        reply.len()
    );
    guest(&check, &[question, reply].concat())
}

fn reporting(range: [usize; 3], edits: &[[usize; 3]]) -> String {
    let edits = Vec::from_iter(edits.iter().map(|range| json!({"range": range, "text": ""})));
    let fix = json!({"safety": "safe", "edits": edits});
    let finding = json!({"rule": "bad_rule", "severity": "error", "message": "m", "range": range, "fix": fix});
    replying(&json!({"Ok": {"findings": [finding]}}).to_string())
}

fn host() -> Host {
    Host::with_limits(Limits { time: Duration::from_millis(300), memory_bytes: 16 << 20 })
}

fn load_fault(wat: &str) -> Fault {
    let folder = Folder::new();
    let error = host().load(&folder.with("bad", &wat::parse_str(wat).unwrap())).err().unwrap();
    assert!(error.to_string().starts_with("plugin \"bad\" "), "{error}");
    error.fault
}

/// Checks a module with the guest and a sound plugin, and returns the one fault.
fn check_fault(wat: &str) -> Fault {
    let folder = Folder::new();
    let bad = host().load(&folder.with("bad", &wat::parse_str(wat).unwrap()));
    let plugins =
        [&bad.unwrap(), acme()].map(|plugin| plugin.configure(Settings::default()).unwrap());
    let (findings, errors) = lint(&plugins, MODULE);
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert!(findings[0].starts_with("acme_queue_invalid_tier"));
    assert_eq!(
        lint(&plugins, MODULE),
        (findings, errors.clone()),
        "the next module fares the same"
    );
    let [error] = <[_; 1]>::try_from(errors).unwrap();
    assert!(error.to_string().starts_with("plugin \"bad\" "), "{error}");
    error.fault
}

#[test]
fn the_scaffold_of_these_guests_is_sound() {
    let folder = Folder::new();
    let wasm = wat::parse_str(reporting([0, 0, 8], &[[0, 0, 8]])).unwrap();
    let plugin = host().load(&folder.with("bad", &wasm)).unwrap();
    let (findings, errors) = lint(&[plugin.configure(Settings::default()).unwrap()], MODULE);
    assert_eq!(errors, []);
    assert_eq!(findings, ["bad_rule at `resource`: m; fix: "]);
}

#[test]
fn loops() {
    let asking = "(loop (drop (call $ask (i32.const 0) (i32.const 1))) (br 0))";
    for check in ["(loop (br 0))", asking] {
        assert!(matches!(check_fault(&guest(check, "")), Fault::OutOfTime(_)));
    }
    let on_start = "(module (func $spin (loop (br 0))) (start $spin))";
    assert!(matches!(load_fault(on_start), Fault::OutOfTime(_)));
}

#[test]
fn stays_stopped_after_a_limit() {
    let check = "(drop (memory.grow (i32.const 1000)))";
    let folder = Folder::new();
    let plugin = host().load(&folder.with("bad", &wat::parse_str(guest(check, "")).unwrap()));
    let plugin = plugin.unwrap();
    lint(&[plugin.configure(Settings::default()).unwrap()], MODULE);
    let refusal = plugin.configure(Settings::default()).err().unwrap();
    assert_eq!(refusal.fault, Fault::OutOfMemory(16 << 20));
}

#[test]
fn traps() {
    for check in ["unreachable", "(call $recurse)", "(drop (i32.load (i32.const -8)))"] {
        assert!(matches!(check_fault(&guest(check, "")), Fault::Crashed(_)), "{check}");
    }
}

#[test]
fn panics_with_a_message() {
    let words = r#"{"Err":"index out of bounds"}"#;
    let check = format!("(call $reply (i32.const {TEXT}) (i32.const {})) unreachable", words.len());
    assert_eq!(check_fault(&guest(&check, words)), Fault::Crashed("index out of bounds".into()));
}

#[test]
fn exhausts_memory() {
    let memory = "(loop (drop (memory.grow (i32.const 64))) (br 0))";
    let table = "(drop (table.grow (ref.null func) (i32.const 100000000)))";
    for check in [memory, table] {
        assert_eq!(check_fault(&guest(check, "")), Fault::OutOfMemory(16 << 20));
    }
    assert_eq!(load_fault("(module (memory 1000))"), Fault::OutOfMemory(16 << 20));
}

#[test]
fn asks_for_too_many_blocks() {
    let queries = vec![json!({"addresses": ["*"]}); 501];
    let question = json!({"blocks": {"queries": queries}}).to_string();
    // It replies with the answer that it got.
    let check = format!(
        "(local.set 0 (call $ask (i32.const {TEXT}) (i32.const {})))
         (call $read (i32.const 0))
         (call $reply (i32.const 0) (local.get 0))",
        question.len()
    );
    let folder = Folder::new();
    // The answer takes a while, which counts.
    let patient = Host::with_limits(Limits { time: Duration::MAX, ..Limits::default() });
    let plugin =
        patient.load(&folder.with("bad", &wat::parse_str(guest(&check, &question)).unwrap()));
    let plugins = [plugin.unwrap().configure(Settings::default()).unwrap()];
    let module: String = (0..1000).map(|n| format!("resource \"a\" \"b{n}\" {{}}\n")).collect();
    let (_, errors) = lint(&plugins, &module);
    assert!(errors[0].to_string().contains("limit of 500000 blocks"), "{errors:?}");
}

#[test]
fn imports_something_else() {
    let wasi = r#"(module (import "wasi_snapshot_preview1" "fd_write" (func)))"#;
    assert_eq!(load_fault(wasi), Fault::ForbiddenImport("wasi_snapshot_preview1.fd_write".into()));
    let wrong_type = r#"(module (import "rlint" "ask" (func)))"#;
    assert!(matches!(load_fault(wrong_type), Fault::NotAPlugin(_)));
}

#[test]
fn exports_nothing() {
    assert!(matches!(load_fault("(module)"), Fault::NotAPlugin(_)));
}

#[test]
fn speaks_a_newer_protocol() {
    let newer = r#"(module (func (export "rlint_protocol") (result i32) (i32.const 2)))"#;
    assert_eq!(load_fault(newer), Fault::NewerProtocol(2));
}

#[test]
fn sends_garbage() {
    let guests = [
        replying("not JSON"),
        replying(r#"{"Ok":{"findings":7}}"#),
        guest("nop", ""),
        guest("(call $reply (i32.const 65000) (i32.const -1))", ""),
    ];
    for wat in guests {
        assert!(matches!(check_fault(&wat), Fault::Malformed(_)), "{wat}");
    }
}

#[test]
fn says_that_it_failed() {
    for reply in [r#"{"Err":"no luck"}"#, r#"{"Ok":{"errors":["no luck"]}}"#] {
        assert_eq!(check_fault(&replying(reply)), Fault::Failed("no luck".into()));
    }
}

#[test]
fn reports_or_edits_outside_the_file() {
    let inside_a_character = MODULE.find('é').unwrap() + 1;
    let ranges = [[0, 0, MODULE.len() + 1], [0, 5, 2], [1, 0, 1], [0, 0, inside_a_character]];
    for range in ranges {
        for wat in [reporting(range, &[]), reporting([0, 0, 1], &[range])] {
            assert!(matches!(check_fault(&wat), Fault::Malformed(_)), "{range:?}");
        }
    }
}

#[test]
fn sends_edits_that_overlap() {
    let wat = reporting([0, 0, 1], &[[0, 0, 4], [0, 3, 6]]);
    assert!(matches!(check_fault(&wat), Fault::Malformed(_)));
}

#[test]
fn is_not_called_for_a_module_without_its_blocks() {
    let wat = guest("unreachable", "").replace(r#"[\"*\"]"#, r#"[\"x\"]"#);
    let folder = Folder::new();
    let plugin = host().load(&folder.with("bad", &wat::parse_str(wat).unwrap())).unwrap();
    let plugins = [plugin.configure(Settings::default()).unwrap()];
    assert_eq!(lint(&plugins, MODULE), (vec![], vec![]));
}

#[test]
fn a_fix_that_breaks_the_file_or_never_ends_is_not_written() {
    for (text, cause) in [("{", "would not parse"), ("# again\n", "do not settle")] {
        let fix = json!({"safety": "safe", "edits": [{"range": [0, 0, 0], "text": text}]});
        let finding = json!({"rule": "bad_rule", "severity": "error", "message": "m", "range": [0, 0, 8], "fix": fix});
        let wat = replying(&json!({"Ok": {"findings": [finding]}}).to_string());
        let folder = Folder::new();
        folder.with("bad", &wat::parse_str(wat).unwrap());
        let file = folder.write("main.tf", MODULE.as_bytes());

        let run = std::process::Command::new(env!("CARGO_BIN_EXE_rlint"))
            .args(["--fix", "--enable-plugin=bad"])
            .current_dir(folder.path())
            .env_clear()
            .env("TFLINT_PLUGIN_DIR", folder.path())
            .output()
            .unwrap();
        let told = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(1) && told.contains(cause), "{told}");
        assert_eq!(std::fs::read_to_string(file).unwrap(), MODULE);
    }
}
