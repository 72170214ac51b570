//! The example ruleset, as WASM and as a native library.

use rlint::plugin::{Fault, Host, valid_values};
use serde_json::json;

use crate::support::{Folder, acme, lint, native_acme, settings};

const MODULE: &str = r#"
resource "acme_queue" "jobs" {
  for_each = { a = "standard", b = "premum" }
  name     = "Jobs"
  tier     = each.value
  fifo     = true

  retry {
    attempts = 11
  }
}
"#;

#[test]
fn wasm_and_native_find_the_same() {
    let labels = json!({"enabled": true, "options": {"labels": ["team"]}});
    let settings = settings(json!({"rules": {"acme_queue_missing_labels": labels}}));
    let native = Host::default().load_native(&native_acme()).unwrap();
    let [from_wasm, from_native] = [acme(), &native].map(|plugin| {
        assert_eq!(plugin.name(), "acme");
        let (findings, errors) = lint(&[plugin.configure(settings.clone()).unwrap()], MODULE);
        assert_eq!(errors, []);
        (findings, plugin.rules().unwrap())
    });
    assert_eq!(from_wasm, from_native);
    assert_eq!(
        from_wasm.0,
        [
            r#"acme_queue_missing_labels at `resource "acme_queue" "jobs"`: add the label "team""#,
            r#"acme_queue_invalid_name at `"Jobs"`: "Jobs" is not a valid `name`; it must match `^[a-z][a-z0-9-]*$`"#,
            r#"acme_queue_invalid_tier at `each.value`: "premum" is not a valid `tier`; did you mean "premium"? Use one of "standard", "premium""#,
            "acme_queue_renamed_argument at `fifo     = true`: `fifo` is now `ordered`; fix: ordered",
            r#"acme_queue_invalid_attempts at `11`: "11" is not a valid `retry.attempts`; it must be at most 10"#,
        ]
    );
}

#[test]
fn a_third_partys_table_gives_its_valid_values() {
    assert_eq!(
        valid_values(acme(), "acme_queue_invalid_attempts").unwrap().trim(),
        "## Valid values of `retry.attempts` in `acme_queue`\n\n- The number must be from 1 to 10."
    );
}

#[test]
fn configs_that_share_a_plugin_keep_their_own_rules_on_any_thread() {
    let plugin = acme();
    let configs = ["acme_queue_invalid_name", "acme_queue_invalid_tier"].map(|rule| {
        let only = json!({"disabled_by_default": true, "rules": {rule: {"enabled": true}}});
        (rule, [plugin.configure(settings(only)).unwrap()])
    });
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for (rule, plugins) in configs.iter().cycle().take(6) {
                    let (findings, _) = lint(plugins, MODULE);
                    assert!(matches!(&findings[..], [only] if only.starts_with(rule)));
                }
            });
        }
    });
}

#[test]
fn bad_options_are_named_and_nothing_runs() {
    let rules = json!({"acme_queue_missing_labels": {"enabled": true}});
    let options = json!({"colour": "red"});
    let configured = acme().configure(settings(json!({"options": options, "rules": rules})));
    let configured = configured.unwrap();
    let problems = configured.problems.iter();
    assert_eq!(
        Vec::from_iter(problems.map(|p| (p.rule.as_deref(), p.message.as_str()))),
        [
            (None, "unknown option `colour`"),
            (Some("acme_queue_missing_labels"), "missing field `labels`"),
        ]
    );
    assert_eq!(lint(&[configured], MODULE), (vec![], vec![]));
}

#[test]
fn only_the_named_rules_are_described() {
    let names = ["acme_queue_invalid_zone", "acme_queue_invalid_tier", "acme_other"];
    let rules = acme().rules_named(names.map(String::from).into()).unwrap();
    assert_eq!(
        Vec::from_iter(rules.iter().map(|rule| (rule.info.name.as_str(), rule.info.retired))),
        [("acme_queue_invalid_tier", false), ("acme_queue_invalid_zone", true)]
    );
}

#[test]
fn a_file_that_is_no_library_is_refused() {
    let folder = Folder::new();
    let path = folder.write("notes.txt", b"text");
    let error = Host::default().load_native(&path).err().unwrap();
    assert!(matches!(error.fault, Fault::NotAPlugin(_)));
    assert!(error.to_string().contains("notes.txt"));
}
