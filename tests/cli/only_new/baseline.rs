//! A run with a baseline.

use super::{KNOWN, NONE, WRITE, untyped};
use crate::repository::{ONLY_TYPED, Repository, Run, UNTYPED};

#[test]
fn known_findings_are_in_no_report_but_are_counted() {
    let repository = Repository::new(&[("a/main.tf", &untyped("a b"))]);
    repository.accept(&[ONLY_TYPED]);
    let run = repository.run(&[".", ONLY_TYPED, KNOWN, "--output=junit=lint.xml"]);
    assert_eq!((run.status, &*run.stderr), (0, ""));
    assert_eq!(run.stdout, "No new findings; 2 findings already in known.json.\n");
    assert!(!repository.read("lint.xml").contains("main.tf"));

    repository.write("a/main.tf", untyped("c a b"));
    let run = repository.run(&[".", ONLY_TYPED, KNOWN]);
    assert_eq!(run.status, 2);
    assert!(run.stdout.contains("1 warning; 2 findings already in known.json."), "{}", run.stdout);
}

#[test]
fn rlint_toml_names_one_for_every_folder_and_the_flag_beats_it() {
    let repository = Repository::new(&[
        ("rlint.toml", "baseline = \"ci/größe 1.json\""),
        ("envs/dev ü/main.tf", UNTYPED),
        ("own/rlint.toml", ""),
        ("own/main.tf", UNTYPED),
        ("empty.json", r#"{"version": 1, "entries": []}"#),
    ]);
    repository.lint(&[".", ONLY_TYPED]).assert_error("", "ci/größe 1.json, which rlint.toml names");
    assert_eq!(repository.lint_all(&[ONLY_TYPED], "--write-baseline=ci/größe 1.json").status, 0);
    assert!(repository.read("ci/größe 1.json").contains("\"../envs/dev ü/main.tf\""));
    assert_eq!(repository.lint_in("envs/dev ü", &[ONLY_TYPED]).places(), NONE);
    assert_eq!(repository.lint(&["--chdir=envs", "--recursive", ONLY_TYPED]).places(), NONE);
    assert_eq!(repository.lint(&["own", ONLY_TYPED]).places(), NONE);
    assert_eq!(repository.lint_all(&[ONLY_TYPED], "--baseline=empty.json").places().len(), 2);
}

#[test]
fn only_new_findings_are_fixed() {
    let output = |items| format!("output \"a\" {{\n  value = [{items}]\n}}\n");
    let repository = Repository::new(&[("main.tf", &output("var.a.0"))]);
    let only = "--only=terraform_deprecated_index";
    repository.accept(&[only]);
    repository.write("main.tf", output("var.a.0, var.b.0"));
    assert_eq!(repository.lint_all(&[only, "--fix"], KNOWN).places(), ["main.tf:2"]);
    assert_eq!(repository.read("main.tf"), output("var.a.0, var.b[0]"));

    repository.remove("known.json");
    repository.lint_all(&[only, "--fix"], KNOWN).assert_error("", "no baseline known.json");
    assert_eq!(repository.read("main.tf"), output("var.a.0, var.b[0]"));
}

#[test]
fn errors_in_files_can_be_known_and_others_cannot() {
    let call = |name| format!("module \"{name}\" {{ source = \"./gone\" }}\n");
    let repository = Repository::broken(&[
        ("broken/main.tf", "a = =\n"),
        ("app/main.tf", &call("old")),
        ("caller/main.tf", "module \"b\" { source = \"../broken\" }"),
    ]);
    repository.accept(&[ONLY_TYPED]);
    let run = repository.run(&[".", ONLY_TYPED, KNOWN]);
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "No new findings; 2 errors already in known.json.\n")
    );

    repository.lint(&["app", "absent", ONLY_TYPED, KNOWN]).assert_error("", "absent");
    repository.write("app/main.tf", call("new") + &call("old"));
    repository.lint_all(&[ONLY_TYPED], KNOWN).assert_error("app/main.tf:1", "gone");
}

#[test]
fn a_known_error_in_a_config_is_still_mentioned() {
    let repository = Repository::new(&[("a/main.tf", UNTYPED), ("a/.tflint.hcl", "odd {}")]);
    repository.accept(&[]);
    let run = repository.lint_all(&[], KNOWN);
    assert_eq!(run.status, 0);
    assert!(run.stderr.contains("a/.tflint.hcl has a known error, so some"), "{}", run.stderr);
}

#[test]
fn known_findings_count_towards_the_limit_at_which_nothing_is_written() {
    let repository = Repository::new(&[("a/main.tf", &untyped("a b")), ("b/main.tf", UNTYPED)]);
    repository.accept(&[ONLY_TYPED]);
    let accepted = repository.read("known.json");
    for (limit, note) in [("1", "stopped after 1"), ("2", "stops after 2")] {
        let lint = |flags: &[&str]| {
            let mut command = repository.command(".", &[".", ONLY_TYPED, "--format=json"]);
            Run::of(command.args(flags).env("RLINT_MAX_FINDINGS", limit))
        };
        let run = lint(&[KNOWN]);
        assert_eq!((run.places(), run.status), (vec![], 0));
        assert!(run.stderr.contains(note) && !run.stderr.contains("no longer"), "{}", run.stderr);
        lint(&[WRITE]).assert_error("", "limit on findings");
        lint(&[KNOWN, "--prune-baseline"]).assert_error("", "limit on findings");
        assert_eq!(repository.read("known.json"), accepted);
    }
}

#[cfg(unix)]
#[test]
fn a_checkout_cannot_have_an_outside_file_written_or_quoted() {
    let stale = r#"{"version": 1, "entries": [{"path": "repo/gone.tf", "rule": "terraform_x"}]}"#;
    let repository = Repository::new(&[
        ("repo/.git/HEAD", ""),
        ("repo/rlint.toml", "baseline = \"../outside.json\""),
        ("outside.json", &stale.replace("repo/", "repo/m/")),
        ("secret.tf", "locals { a = { hunter2 = var.v.0 } }"),
    ]);
    let before = repository.read("outside.json");
    repository
        .lint_in("repo", &[".", "--prune-baseline"])
        .assert_error("", "outside the repository");
    repository.link("repo/known.json", "../outside.json");
    repository.lint_in("repo", &[".", WRITE]).assert_error("", "leads out of the repository");
    assert_eq!(repository.read("outside.json"), before);

    repository.write("outside.json", r#"{"version": "hunter2"}"#);
    let run = repository.lint_in("repo", &["."]);
    assert!(run.status == 1 && !run.stdout.contains("hunter2"), "{}", run.stdout);

    repository.link("repo/main.tf", "../secret.tf");
    repository.lint_in("repo", &["--only=terraform_deprecated_index", "--write-baseline=own.json"]);
    let written = repository.read("repo/own.json");
    assert!(written.contains("local.a") && !written.contains("hunter2"), "{written}");
}
