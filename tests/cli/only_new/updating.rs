//! Which entries `--write-baseline` and `--prune-baseline` keep.

use super::{KNOWN, WRITE, untyped};
use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

const PRUNE: &str = "--prune-baseline";
const ONLY_UNUSED: &str = "--only=terraform_unused_declarations";

/// Each as `path block`, with the rule's second word in between.
fn entries(repository: &Repository) -> Vec<String> {
    let document: serde_json::Value = serde_json::from_str(&repository.read("known.json")).unwrap();
    let describe = |entry: &serde_json::Value| {
        let [path, rule, block] =
            ["path", "rule", "block"].map(|key| entry[key].as_str().unwrap_or("_error"));
        format!("{path} {} {block}", rule.split('_').nth(1).unwrap()).replace(" _error", "")
    };
    document["entries"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn writing_covers_only_the_paths_and_rules_of_the_run() {
    let repository =
        Repository::new(&[("a/main.tf", &untyped("x")), ("a/b/main.tf", &untyped("x"))]);
    repository.accept(&[ONLY_TYPED, ONLY_UNUSED]);
    repository.write("a/main.tf", untyped("y"));
    repository.write("a/b/main.tf", untyped("y"));
    assert_eq!(repository.lint(&["a/main.tf", ONLY_TYPED, WRITE]).status, 0);
    assert_eq!(
        entries(&repository),
        [
            "a/b/main.tf typed var.x",
            "a/b/main.tf unused var.x",
            "a/main.tf typed var.y",
            "a/main.tf unused var.x"
        ]
    );
}

#[test]
fn pruning_removes_what_is_gone_and_adds_nothing() {
    let repository = Repository::new(&[
        ("a/main.tf", &untyped("x y")),
        ("a/b.tf", UNTYPED),
        ("gone/main.tf", UNTYPED),
    ]);
    let flags = [ONLY_TYPED, "--only=terraform_required_version"];
    repository.accept(&flags);
    repository.write("a/main.tf", untyped("y z"));
    repository.remove("a/b.tf");
    repository.remove("gone");
    let before = repository.read("known.json");
    let run = repository.lint_all(&flags, KNOWN);
    assert_eq!(
        run.stderr,
        "note: 4 entries of known.json no longer match; --prune-baseline removes them\n"
    );
    assert!(repository.lint(&[&["a", KNOWN], &flags[..]].concat()).stderr.contains("2 entries"));
    assert_eq!(repository.read("known.json"), before);

    let run = repository.lint(&[&[".", KNOWN, PRUNE], &flags[..]].concat());
    assert_eq!((run.places(), run.status), (vec!["a/main.tf:2".to_owned()], 2));
    assert_eq!(entries(&repository), ["a/ required", "a/main.tf typed var.y"]);
    repository.lint(&[".", PRUNE]).assert_error("", "needs a baseline");
}

#[test]
fn what_the_run_could_not_have_found_is_kept() {
    let backend = "terraform {\nbackend \"s3\" {\nbucket = \"b\"\nkey = \"k\"\n}\n}\n";
    let files = [
        ("a/main.tf", UNTYPED),
        ("a/state.tf", backend),
        ("b/state.tf", backend),
        (".hidden/main.tf", UNTYPED),
        ("unit/terragrunt.hcl", "a = ="),
    ];
    let cases: [(&[&str], &str, &str); 8] = [
        (&["."], "a/other.tf", ""),
        (&[".", "--strict", "--show=error"], "a/other.tf", ""),
        (&[".", "--strict", "--filter=other.tf"], "a/other.tf", ""),
        (&["a", "--strict"], "a/other.tf", ""),
        (&[".", "--strict"], "a/other.tf", "broken = ="),
        (&[".", "--strict"], "a/.tflint.hcl", "odd {}"),
        (&[".", "--strict"], "rlint.toml", "exclude = [\"a/main.tf\"]"),
        (&[".", "--strict"], "rlint.toml", "[severity]\nterraform_typed_variables = \"off\""),
    ];
    for (flags, name, text) in cases {
        let repository = Repository::broken(&files);
        repository.accept(&["--strict", ".hidden"]);
        let before = entries(&repository);
        repository.write(name, text);
        repository.lint(&[flags, &[KNOWN, PRUNE]].concat());
        assert_eq!(entries(&repository), before, "{flags:?} with {name}");
    }
}

#[test]
fn a_run_that_fails_or_a_file_that_is_no_baseline_is_not_written() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    let run = repository.lint(&[".", "absent", WRITE]);
    assert!(run.status == 1 && run.stdout.contains("is not written"), "{}", run.stdout);
    assert!(!repository.path("known.json").exists());

    repository.lint(&["--write-baseline=main.tf"]).assert_error("", "main.tf is not valid JSON");
    assert_eq!(repository.read("main.tf"), UNTYPED);
}

#[cfg(unix)]
#[test]
fn a_reader_of_the_old_file_still_gets_all_of_it() {
    let repository = Repository::new(&[("main.tf", UNTYPED), ("known.json", "")]);
    repository.accept(&[ONLY_TYPED]);
    let (old, reader) =
        (repository.read("known.json"), std::fs::File::open(repository.path("known.json")));
    repository.write("main.tf", untyped("a b"));
    repository.accept(&[ONLY_TYPED]);
    assert_eq!(std::io::read_to_string(reader.unwrap()).unwrap(), old);
    assert_eq!(entries(&repository).len(), 2);
}
