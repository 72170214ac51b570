//! Which modules and files a command line means.

use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

fn with_files(names: &[&str]) -> Repository {
    Repository::new(&names.iter().map(|name| (*name, UNTYPED)).collect::<Vec<_>>())
}

#[test]
fn a_file_means_its_module_once() {
    let repository = with_files(&["a/one.tf", "a/two.tf", "a/inner/main.tf", "b/main.tf"]);
    repository.write("a/prd.tfvars", "");
    let whole = repository.path("a/two.tf");
    let run = repository.lint(&[ONLY_TYPED, "a/prd.tfvars", "./a/one.tf", whole.to_str().unwrap()]);
    assert_eq!(run.places(), ["a/one.tf:1", "a/two.tf:1"]);
}

#[test]
fn names_are_relative_to_the_starting_folder() {
    let repository = with_files(&["a/main.tf", "b/main.tf", "b/c/main.tf"]);
    let everything = ["../a/main.tf:1", "c/main.tf:1", "main.tf:1"];
    for args in [&["..", "c/"][..], &["--chdir=..", "--recursive"], &["--chdir=../a", ".", "../b"]]
    {
        assert_eq!(repository.lint_in("b", &[&[ONLY_TYPED], args].concat()).places(), everything);
    }
}

#[test]
fn only_a_folder_argument_skips_what_git_ignores() {
    let repository =
        with_files(&["x/a/main.tf", "x/out/main.tf", "x/b/b.gen.tf", "x/.old/main.tf"]);
    repository.write(".gitignore", "/x/out/\n*.gen.tf\n");
    assert_eq!(repository.lint(&[ONLY_TYPED, "x"]).places(), ["x/a/main.tf:1"]);
    assert_eq!(repository.lint_in("x", &[ONLY_TYPED, "."]).places(), ["a/main.tf:1"]);
    assert_eq!(repository.lint(&[ONLY_TYPED, "x/out", "x/.old"]).places().len(), 2);
    assert_eq!(repository.lint(&[ONLY_TYPED, "--recursive"]).places().len(), 3);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_folder_is_followed_only_when_named() {
    let repository = with_files(&["a/main.tf"]);
    repository.link("a/loop", "..");
    repository.link("b", "a");
    repository.link("self", "self");
    assert_eq!(repository.lint(&[ONLY_TYPED, "."]).places(), ["a/main.tf:1"]);
    assert_eq!(repository.lint(&[ONLY_TYPED, "b"]).places(), ["b/main.tf:1"]);
    repository.lint(&["self"]).assert_error("", "self");
}

#[test]
fn a_missing_path_is_an_error_beside_the_findings() {
    let repository = with_files(&["a/main.tf"]);
    let run = repository.lint(&[ONLY_TYPED, "a", "b/main.tf"]);
    run.assert_error("", "b/main.tf");
    assert_eq!(run.findings_despite_errors().len(), 1);
    repository.lint(&["--chdir=a/main.tf"]).assert_error("", "a/main.tf");
}

#[test]
fn finding_nothing_to_lint_is_said() {
    let repository = with_files(&["notes.txt", "folder.tf/notes.txt"]);
    for args in [&[][..], &["--recursive"], &["."], &["notes.txt"]] {
        let run = repository.run(args);
        assert_eq!((run.status, &*run.stdout), (0, ""));
        assert!(run.stderr.starts_with("note: no Terraform file"), "{}", run.stderr);
    }
}

#[test]
fn a_filter_applies_within_each_module() {
    let repository = with_files(&["a/main.tf", "a/more.tf", "a/other.tf", "b/main.tf"]);
    let run = repository.lint(&[ONLY_TYPED, "--recursive", "--filter=m*.tf", "--filter=./main.tf"]);
    assert_eq!(run.places(), ["a/main.tf:1", "a/more.tf:1", "b/main.tf:1"]);
    repository.lint(&["--filter=["]).assert_error("", "--filter");
}

#[test]
fn a_broken_module_is_reported_once_however_many_call_it() {
    let repository = with_files(&["a/main.tf", "b/main.tf"]);
    repository.write("shared/main.tf", "\nlocals { a = }\n");
    for caller in ["a/call.tf", "b/call.tf"] {
        repository.write(caller, "module \"shared\" { source = \"../shared\" }");
    }
    let run = repository.lint(&[ONLY_TYPED, "."]);
    run.assert_error("shared/main.tf:2", "");
    assert_eq!(run.findings_despite_errors().len(), 2);
}

#[test]
fn opentofu_reads_the_other_twin() {
    let repository = with_files(&["main.tf", "main.tofu", "more.tofu"]);
    assert_eq!(repository.lint(&[ONLY_TYPED]).places(), ["main.tf:1"]);
    assert_eq!(
        repository.lint(&[ONLY_TYPED, "--opentofu"]).places(),
        ["main.tofu:1", "more.tofu:1"]
    );
    repository.write("rlint.toml", "opentofu = true");
    assert_eq!(repository.lint(&[ONLY_TYPED]).places(), ["main.tofu:1", "more.tofu:1"]);
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let repository = with_files(&[]);
    for index in 0..60 {
        let call = format!("module \"next\" {{ source = \"../m{}\" }}\n", 57 + index % 5);
        repository.write(&format!("m{index}/main.tf"), UNTYPED.repeat(index % 7) + &call);
    }
    let [one, many] = ["1", "8"].map(|count| repository.run(&[".", "--max-workers", count]));
    assert!(one.stdout.contains("m59/main.tf") && one.stderr.contains("m61"));
    assert_eq!((one.stdout, one.stderr), (many.stdout, many.stderr));
}

#[test]
fn a_filter_that_matches_no_file_gets_a_note() {
    let repository = with_files(&["a/main.tf", "b/other.tf"]);
    repository.write("b/clean.tf", "");
    let filters = ["--filter=a/main.tf", "--filter=o*.tf", "--filter=clean.tf", "--filter=*.tofu"];
    let run = repository.lint(&[&[ONLY_TYPED, "."], &filters[..]].concat());
    assert_eq!(run.places(), ["b/other.tf:1"]);
    let noted: Vec<_> = run.stderr.lines().filter_map(|line| line.split('`').nth(1)).collect();
    assert_eq!(noted, ["*.tofu", "a/main.tf"]);
}
