//! The examples that the repository ships.

use std::fs;
use std::path::Path;

use crate::repository::{Repository, UNTYPED};

const AWS_FINDINGS: [&str; 3] = [
    "terraform/aws/ap-northeast-1/dev/main.tf:6 unused_declarations",
    "terraform/aws/ap-northeast-1/prd/main.tf:10 aws_instance_invalid_type",
    "terraform/aws/ap-northeast-1/prd/versions.tf:10 unused_required_providers",
];
const GOOGLE_FINDINGS: [&str; 1] =
    ["terraform/google/analytics/dev/main.tf:13 google_compute_instance_invalid_machine_type"];

fn monorepo() -> Repository {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/monorepo");
    let repository = Repository::new(&[]);
    let entries = ignore::WalkBuilder::new(&root).standard_filters(false).build();
    for path in entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        repository.write(name, fs::read(&path).unwrap());
    }
    repository
}

#[test]
fn one_run_lints_both_clouds() {
    assert_eq!(monorepo().lint(&["."]).findings(), [&AWS_FINDINGS[..], &GOOGLE_FINDINGS].concat());
}

#[test]
fn an_environment_finds_its_config_at_the_root() {
    let run =
        monorepo().lint_in("terraform/aws/ap-northeast-1/prd", &["--config", ".aws_tflint.hcl"]);
    assert_eq!(run.places(), ["main.tf:10", "versions.tf:10"]);
    assert_eq!(run.json()["issues"][0]["callers"][1]["filename"], "../../modules/service/main.tf");
}

#[test]
fn the_circleci_steps_find_the_mistakes_and_store_results() {
    let repository = monorepo();
    let config = repository.read(".circleci/config.yml");
    let commands = config.lines().filter_map(|line| line.trim().strip_prefix("command: rlint "));
    let lint = |command: &str| repository.lint(&command.split(' ').collect::<Vec<_>>()).findings();
    assert_eq!(commands.map(lint).collect::<Vec<_>>(), [&AWS_FINDINGS[..], &GOOGLE_FINDINGS]);

    assert!(config.contains("store_test_results:\n          path: test-results\n"));
    assert!(repository.read("test-results/aws.xml").contains("failures=\"3\""));
    assert!(repository.read("test-results/google.xml").contains("failures=\"1\""));
}

#[test]
fn the_sample_config_loads() {
    let config = include_str!("../../.tflint.hcl.example");
    let run = Repository::new(&[(".tflint.hcl", config), ("main.tf", &UNTYPED.replace('z', "Z"))])
        .lint(&[]);
    assert!(run.findings().contains(&"main.tf:1 naming_convention".into()), "{}", run.stdout);
}
