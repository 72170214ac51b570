//! The schema rules, on the embedded schemas and on `--provider-schema`.

mod bodies;
mod custom;
mod reads;
mod upgrades;
mod validators;
mod values;
mod versions;

use diagnostic::carets::Fixture;

use crate::marked::check_fixture;
use crate::repository::{Repository, Run};

const CLOUDS: [&str; 3] =
    ["--enable-plugin=aws", "--enable-plugin=azurerm", "--enable-plugin=google"];

fn schema_rules() -> impl Iterator<Item = rules::Rule> {
    let all: Vec<_> = hosted_rules::all_rules().rules().cloned().collect();
    all.into_iter().filter(|rule| !rule.name().starts_with("terra"))
}

/// Asserts that the schema rules report exactly what is marked.
#[track_caller]
fn check(files: &[(&str, &str)], args: &[&str]) -> Run {
    let only: Vec<_> = (schema_rules().map(|rule| format!("--only={}", rule.name()))).collect();
    let only: Vec<_> = only.iter().map(String::as_str).collect();
    check_fixture(&[&CLOUDS, &only[..], args].concat(), &Fixture::from_files(files.iter().copied()))
}

#[track_caller]
fn check_main(text: &str) -> Run {
    check(&[("main.tf", text)], &[])
}

fn requiring(entry: &str) -> String {
    format!("terraform {{\n  required_providers {{\n    aws = {entry}\n  }}\n}}\n")
}

fn locking(version: &str) -> String {
    format!("provider \"registry.opentofu.org/hashicorp/aws\" {{\n  version = {version:?}\n}}\n")
}

#[test]
fn every_page_has_examples_that_hold() {
    let repository = Repository::new(&[("random.json", include_str!("random.json"))]);
    let mut expected = Vec::new();
    for rule in schema_rules() {
        let page = &rule.info.page;
        let examples = page.split("```hcl\n").skip(1);
        let examples: Vec<_> = examples.filter_map(|it| it.split("```").next()).collect();
        assert_eq!(examples.len(), 2, "{}", rule.name());
        repository.write(&format!("{}/bad/main.tf", rule.name()), examples[0]);
        repository.write(&format!("{}/good/main.tf", rule.name()), examples[1]);
        expected.push((format!("{}/bad/main.tf", rule.name()), rule.name().to_owned()));
    }
    let args = ["--strict", "--provider-schema=random.json", "."];
    let mut found = Vec::new();
    for finding in repository.lint(&[&CLOUDS[..], &args].concat()).findings() {
        let (place, rule) = finding.split_once(' ').unwrap();
        let (file, _) = place.split_once(':').unwrap();
        if file.starts_with(&format!("{rule}/")) {
            found.push((file.to_owned(), rule.to_owned()));
        }
    }
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn the_rules_need_strict_and_go_off_with_their_plugin() {
    let repository = Repository::new(&[
        (".tflint.hcl", "plugin \"terraform\" { enabled = false }\n"),
        ("main.tf", "resource \"aws_lake\" \"a\" {}\nresource \"google_lake\" \"b\" {}\n"),
    ]);
    let found = |args: &[&str]| repository.lint(args).findings();
    assert_eq!(found(&CLOUDS), [""; 0]);
    assert_eq!(
        found(&["--strict"]),
        ["main.tf:1 aws_unknown_type", "main.tf:2 google_unknown_type"]
    );
    repository.write("off.hcl", "plugin \"aws\" { enabled = false }\n");
    let off = ["--config=off.hcl", "--only=aws_unknown_type"];
    repository.lint(&off).assert_error("", "Its plugin is off");
    assert!(
        !found(&[off[0], "--strict"])
            .iter()
            .any(|it| it.contains("unknown_type") && it.contains(":1 "))
    );
}
