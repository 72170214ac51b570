//! `--show`, and what `rlint.toml` turns off or excludes.

use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

#[test]
fn lesser_findings_are_not_shown_or_fixed_and_do_not_fail_the_run() {
    let text = format!("// a\n{UNTYPED}");
    let project = "[severity]\nterraform_comment_syntax = \"notice\"";
    let repository = Repository::new(&[("main.tf", &text), ("rlint.toml", project)]);
    let lint =
        |show| repository.lint(&[ONLY_TYPED, "--only=terraform_comment_syntax", "--fix", show]);
    assert_eq!(lint("--show=warning").findings(), ["main.tf:2 typed_variables"]);
    let run = lint("--show=error");
    assert_eq!((run.findings(), run.status), (vec![], 0));
    assert_eq!(repository.read("main.tf"), text);
    assert_eq!(lint("--show=notice").findings().len(), 2);
}

#[test]
fn the_last_scope_that_names_a_rule_gives_its_severity_in_a_file() {
    let project = r#"
        severity = { terraform_typed_variables = "off" }
        [[scope]]
        paths = ["new"]
        config = "typed.hcl"
        severity = { terraform_typed_variables = "error" }
        [[scope]]
        paths = ["**/old.tf"]
        severity = { terraform_typed_variables = "notice" }
        [[scope]]
        paths = ["**"]
        severity = { terraform_comment_syntax = "off" }
    "#;
    let repository = Repository::new(&[
        ("rlint.toml", project),
        (
            "typed.hcl",
            "config { disabled_by_default = true }\nrule \"terraform_typed_variables\" { enabled = true }",
        ),
        ("new/main.tf", UNTYPED),
        ("new/old.tf", "variable \"a\" {}"),
        ("other/main.tf", UNTYPED),
    ]);
    let report = repository.lint(&["new"]).json();
    let severities = report["issues"].as_array().unwrap().iter().map(|it| &it["rule"]["severity"]);
    assert_eq!(Vec::from_iter(severities), ["error", "info"]);
    assert_eq!(repository.lint(&["other", ONLY_TYPED]).status, 0);
}

#[test]
fn a_rule_that_is_off_everywhere_is_listed_so_and_asking_for_it_gets_a_note() {
    let project = "severity = { terraform_typed_variables = \"off\" }";
    let repository = Repository::new(&[("rlint.toml", project), ("main.tf", UNTYPED)]);
    let run = repository.lint(&[ONLY_TYPED]);
    assert!(run.status == 0 && run.stderr.contains("is \"off\""), "{}", run.stderr);
    let listed = repository.run(&["--list-rules"]).stdout;
    assert!(listed.contains("off  warning  terraform_typed_variables"), "{listed}");
}

#[test]
fn a_scope_needs_a_setting_and_known_rules() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    for (table, place, message) in [
        ("", "rlint.toml:2", "needs a `config`, a `severity` or both"),
        ("severity = { terraform_typed_variable = \"off\" }", "rlint.toml:3", "Did you mean"),
        ("severity = { terraform_typed_variables = \"of\" }", "rlint.toml:3", "`off`"),
    ] {
        repository.write("rlint.toml", format!("[[scope]]\npaths = [\"a\"]\n{table}"));
        repository.lint(&[]).assert_error(place, message);
    }
}

#[test]
fn an_excluded_file_gives_no_error() {
    let repository = Repository::broken(&[
        ("rlint.toml", "exclude = [\"**/*.gen.tf\", \"vendor\"]"),
        ("vendor/main.tf", "a = ="),
        ("a/main.tf", &format!("{UNTYPED}module \"v\" {{ source = \"../vendor\" }}")),
        ("a/calls.gen.tf", "module \"m\" { source = \"./gone\" }"),
        ("b/main.tf", UNTYPED),
        ("b/broken.gen.tf", "a = ="),
    ]);
    let run = repository.lint(&[".", ONLY_TYPED]);
    assert_eq!(
        (run.places(), run.status),
        (vec!["a/main.tf:1".to_owned(), "b/main.tf:1".into()], 2)
    );
    assert!(
        run.stderr.contains("in `b` does not load") && !run.stderr.contains("`a`"),
        "{}",
        run.stderr
    );
}

#[cfg(unix)]
#[test]
fn nor_does_one_that_cannot_be_read() {
    let repository =
        Repository::new(&[("rlint.toml", "exclude = [\"*.gen.tf\"]"), ("main.tf", UNTYPED)]);
    repository.link("a.gen.tf", "nowhere");
    assert_eq!(repository.lint(&["a.gen.tf", "main.tf", ONLY_TYPED]).places(), ["main.tf:1"]);
    repository.lint(&["b.gen.tf"]).assert_error("", "b.gen.tf");
}
