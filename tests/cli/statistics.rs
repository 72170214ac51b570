//! `--statistics` and the summary line.

use serde_json::json;

use crate::repository::{ONLY_TYPED, Repository};

const INDEX: &str = "--only=terraform_deprecated_index";

fn repository() -> Repository {
    Repository::new(&[
        ("a/main.tf", "resource \"null_resource\" \"a\" { count = var.a.0 }"),
        ("a/variables.tf", "variable \"a\" {}\nvariable \"b\" {}"),
        ("b/main.tf", "resource \"acme_queue\" \"b\" {}\ndata \"acme_queue\" \"c\" {}"),
    ])
}

#[test]
fn the_rules_come_most_first_and_then_what_was_checked() {
    let schema = "--only=provider_unknown_argument";
    let flags = [".", ONLY_TYPED, INDEX, schema, "--statistics", "--output=compact=all.txt"];
    let repository = repository();
    let run = repository.run(&flags);
    assert_eq!(run.status, 2);
    assert_eq!(
        run.stdout,
        "findings  fixable  rule\n       \
         2        0  terraform_typed_variables\n       \
         1        1  terraform_deprecated_index\n\n\
         Checked 2 modules, 3 files and 3 resources, of which 1 (33%) had a schema.\n\
         3 findings in 2 files: 3 warnings; 1 fixable with --fix.\n"
    );
    assert!(repository.read("all.txt").contains("a/variables.tf:2"));
    assert_eq!(
        repository.lint(&[".", INDEX, "--statistics"]).json(),
        json!({
            "rules": [{"name": "terraform_deprecated_index", "count": 1, "fixable": 1}],
            "modules": 2, "files": 3, "resources": 3, "resources_with_schema": 0,
        })
    );
}

#[test]
fn only_what_would_be_reported_counts_and_errors_are_still_shown() {
    let repository = repository();
    repository.run(&[".", INDEX, "--write-baseline=known.json"]);
    repository.write("c/main.tf", "a = =");
    let run = repository.lint(&[".", INDEX, "--baseline=known.json", "--statistics"]);
    assert_eq!((run.status, &run.json()["rules"]), (1, &json!([])));
    assert!(run.stderr.contains("c/main.tf:1"), "{}", run.stderr);
}

#[test]
fn the_summary_counts_the_errors_of_the_run() {
    let repository = Repository::broken(&[("a/main.tf", "a = ="), ("b/main.tf", "a = =")]);
    assert_eq!(repository.run(&[".", INDEX]).stdout, "No findings; 2 errors of the run.\n");
    assert_eq!(repository.run(&["absent"]).stdout, "");
}
