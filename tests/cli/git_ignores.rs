//! Which files Git ignores, for the search and for the rules that skip those.

use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

const ONLY_SECRETS: &str = "--only=terraform_hardcoded_secret";

/// Each of `folders` has a module with a finding of both rules.
fn with_modules(folders: &[&str]) -> Repository {
    let repository = Repository::new(&[]);
    for folder in folders {
        let text = format!("{UNTYPED}locals {{ password = \"q7Lm2xVr9\" }}\n");
        repository.write(&format!("{folder}/main.tf"), text);
    }
    repository
}

#[track_caller]
fn assert_tracked(repository: &Repository, folders: &[&str]) {
    let places = |line| Vec::from_iter(folders.iter().map(|it| format!("{it}/main.tf:{line}")));
    assert_eq!(repository.lint(&[ONLY_TYPED, "."]).places(), places(1));
    assert_eq!(repository.lint(&[ONLY_SECRETS, "--recursive"]).places(), places(2));
}

#[test]
fn the_nearest_file_and_its_last_pattern_decide() {
    let repository =
        with_modules(&["a/out", "b/out", "mine", "old/kept", "ours", "shared", "x1/y", "x2/y"]);
    repository.write("home/.config/git/ignore", "mine\nours\n");
    repository.write(".git/info/exclude", "!ours\nshared\n");
    let patterns =
        "\u{feff}out/  \r\n# ours\n!shared\n**/x*/y/*.tf\n!x[2]/y/main.tf\n/old\n!old/kept";
    repository.write(".gitignore", patterns);
    repository.write("b/.gitignore", "!/out\n");
    assert_tracked(&repository, &["b/out", "ours", "shared", "x2/y"]);
}

#[test]
fn an_inner_checkout_has_its_own_patterns() {
    let repository = with_modules(&["out", "sub/old", "sub/out", "tree/new", "tree/tmp"]);
    repository.write(".gitignore", "out\n");
    repository.write("sub/.git", "gitdir: ../.git/modules/sub\n");
    repository.write(".git/modules/sub/info/exclude", "old\n");
    repository.write("tree/.git", "gitdir: ../.git/worktrees/tree\n");
    repository.write(".git/worktrees/tree/commondir", "../..\n");
    repository.write(".git/info/exclude", "tmp\n");
    assert_tracked(&repository, &["sub/out", "tree/new"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_device_is_passed_over() {
    let repository = with_modules(&["a/b", "c", "out"]);
    repository.write(".gitignore", "out\n");
    repository.link("a/.gitignore", "/dev/zero");
    repository.pipe(".git/info/exclude");
    repository.pipe("c/.gitignore");
    repository.pipe("home/.config/git/ignore");
    assert_tracked(&repository, &["a/b", "c"]);
    assert_eq!(repository.lint(&[ONLY_TYPED, "a/b"]).places(), ["a/b/main.tf:1"]);
}
