//! Where rule files are, and how their rules are chosen.

use super::{LARGE, RULE_FILE, lint, small_machines};
use crate::repository::Repository;

fn named(name: &str) -> String {
    small_machines("").replace("acme", name)
}

#[test]
fn rules_come_from_the_project_its_globs_and_the_flag() {
    let repository = Repository::new(&[
        (RULE_FILE, &named("of_repository")),
        ("main.tf", LARGE),
        ("infra/rlint.toml", "rules = [\"policy/*.hcl\", \".rlint/a.hcl\"]"),
        ("infra/.rlint/a.hcl", &named("of_project")),
        ("infra/policy/b c.hcl", &named("of_glob")),
        ("infra/app/.rlint/d.hcl", &named("of_module")),
        ("infra/app/main.tf", LARGE),
        ("more/e.hcl", &named("of_flag")),
    ]);
    let mut findings = repository.lint(&[".", "--rules=more/*.hcl"]).findings();
    findings.retain(|finding| finding.contains(" of_"));
    let inner = ["of_flag", "of_glob", "of_project"].map(|it| format!("infra/app/main.tf:1 {it}"));
    let outer = ["of_flag", "of_repository"].map(|it| format!("main.tf:1 {it}"));
    assert_eq!(findings, [&inner[..], &outer].concat());
}

#[test]
fn a_glob_that_matches_nothing_is_an_error() {
    let repository = Repository::new(&[("main.tf", LARGE)]);
    repository.lint(&["--rules=policy/*.hcl"]).assert_error("", "No file matches");
    repository.write("rlint.toml", "rules = [\"policy/*.hcl\"]");
    repository.lint(&[]).assert_error("rlint.toml:1", "policy/*.hcl");
}

#[test]
fn a_rule_is_like_any_other() {
    let module = format!("{LARGE}# tflint-ignore: acme\n{}", LARGE.replace("web", "other"));
    let repository = Repository::new(&[
        (RULE_FILE, &small_machines("link = \"https://example.com/sizes\"")),
        ("rlint.toml", "[severity]\nacme = \"notice\""),
        (".tflint.hcl", "config { disabled_by_default = true }"),
        ("main.tf", &module),
    ]);
    let run = repository.lint(&[]);
    assert_eq!(run.findings(), ["main.tf:1 acme"]);
    let rule = &run.json()["issues"][0]["rule"];
    assert_eq!([&rule["severity"], &rule["link"]], ["info", "https://example.com/sizes"]);
    assert_eq!(repository.lint(&["--disable-rule=acme"]).findings(), [""; 0]);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let windows = format!("\u{feff}{}", small_machines("").trim_end().replace('\n', "\r\n"));
    assert_eq!(lint(&windows, LARGE).stdout, lint(&small_machines(""), LARGE).stdout);
    assert_eq!(lint(&windows, LARGE).places(), ["main.tf:1"]);
}

#[cfg(unix)]
#[test]
fn a_checkout_cannot_name_a_rule_file_outside() {
    let outside = Repository::new(&[("walnut.hcl", "walnut = \"walnut\"")]);
    let [file, folder] =
        ["walnut.hcl", "."].map(|it| files::path_text(&outside.path(it)).into_owned());
    for (link, target) in [(RULE_FILE, &file), (".rlint", &folder), ("policy", &folder)] {
        let repository = Repository::new(&[("main.tf", LARGE)]);
        match link {
            RULE_FILE => repository.write(".rlint/empty.hcl", ""),
            "policy" => repository.write("rlint.toml", "rules = [\"policy/*\"]"),
            _ => {}
        }
        repository.link(link, target);
        let run = repository.run(&[super::ONLY]);
        let output = run.stdout + &run.stderr;
        assert!(run.status == 1 && output.contains("repository"), "{output}");
        assert!(!output.contains("walnut"), "{output}");
    }
}
