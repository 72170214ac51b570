//! Path arguments that were deleted, or that are in no module.

use super::NONE;
use super::history::History;
use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

/// The folders whose untyped variables a run reports.
#[track_caller]
fn linted(repository: &Repository, arguments: &[&str]) -> Vec<String> {
    let places = repository.lint(&[arguments, &[ONLY_TYPED]].concat()).places();
    places.iter().map(|place| place.rsplit_once('/').map_or(".", |it| it.0).to_owned()).collect()
}

#[test]
fn a_deleted_file_stands_for_its_module_if_git_knows_it() {
    let files = [
        ("a/main.tf", UNTYPED),
        ("a/old.tf", ""),
        ("a/b/main.tf", UNTYPED),
        ("c/main.tf", UNTYPED),
    ];
    let repository = Repository::new(&files);
    let history = History::start(&repository, ".");
    repository.remove("a/old.tf");
    repository.write("c/staged.tf", "");
    history.stage();
    repository.remove("c/staged.tf");
    assert_eq!(linted(&repository, &["a/old.tf"]), ["a"]);
    assert_eq!(linted(&repository, &["--chdir=c", "staged.tf"]), ["c"]);
    repository.lint(&["a/never.tf"]).assert_error("", "a/never.tf");
}

#[test]
fn a_deleted_module_stands_for_its_callers() {
    let repository = Repository::new(&[
        ("modules/net/main.tf", UNTYPED),
        ("app/main.tf", "module \"net\" { source = \"../modules/net\" }"),
        ("other/main.tf", UNTYPED),
    ]);
    History::start(&repository, ".");
    repository.remove("modules");
    for path in ["modules/net/main.tf", "modules/net"] {
        let run = repository.lint(&[path, ONLY_TYPED]);
        run.assert_error("app/main.tf:1", "modules/net");
        assert_eq!(run.findings_despite_errors(), NONE);
    }
}

#[test]
fn the_hooks_flag_finds_the_staged_deletions() {
    let files =
        [("a/main.tf", UNTYPED), ("a/old.tf", "// a"), ("b/main.tf", UNTYPED), ("b/old.tf", "")];
    let repository =
        Repository::new(&[&files[..], &[("main.tf", UNTYPED), ("a/b.tf", "// b\n")]].concat());
    let history = History::start(&repository, ".");
    assert_eq!(linted(&repository, &["--deleted"]), NONE);
    repository.remove("a/old.tf");
    repository.remove("b/old.tf");
    history.stage();
    assert_eq!(linted(&repository, &["--deleted"]), ["a", "b"]);
    assert_eq!(linted(&repository, &["--deleted", "--deleted=b", "main.tf"]), ["b", "."]);
    let run = repository.lint(&["--deleted", "--fix", "--only=terraform_comment_syntax"]);
    assert_eq!(
        (run.places(), &*repository.read("a/b.tf")),
        (vec!["a/b.tf:1".to_owned()], "// b\n")
    );
}

#[test]
fn a_shared_file_stands_for_the_modules_that_read_it() {
    let reader = format!(
        "{UNTYPED}locals {{ a = yamldecode(file(\"${{path.module}}/../values/a.yaml\")) }}"
    );
    let include = "include \"root\" { path = find_in_parent_folders() }";
    let repository = Repository::new(&[
        ("values/a.tfvars", "zone = 1"),
        ("values/a.yaml", "a: 1"),
        ("values/unread.tfvars", ""),
        ("varfile/.tflint.hcl", "config { varfile = [\"../values/a.tfvars\"] }"),
        ("varfile/main.tf", UNTYPED),
        ("function/main.tf", &reader),
        ("function/tests/a.tftest.hcl", ""),
        (
            "live/terragrunt.hcl",
            "locals { a = read_terragrunt_config(\"${get_terragrunt_dir()}/env.hcl\") }",
        ),
        ("live/a/terragrunt.hcl", include),
        ("live/a/main.tf", UNTYPED),
        ("live/b/terragrunt.hcl", include),
        ("live/b/main.tf", UNTYPED),
        ("live/alone/terragrunt.hcl", ""),
        ("live/alone/main.tf", UNTYPED),
    ]);
    for (path, modules) in [
        ("values/a.tfvars", &["varfile"][..]),
        ("values/a.yaml", &["function"]),
        ("values/unread.tfvars", &[]),
        ("function/tests/a.tftest.hcl", &["function"]),
        ("live/terragrunt.hcl", &["live/a", "live/b"]),
        ("live/a/terragrunt.hcl", &["live/a"]),
    ] {
        assert_eq!(linted(&repository, &[path]), modules, "{path}");
    }
}

#[test]
fn a_config_stands_for_the_modules_that_it_applies_to_or_did() {
    let repository = Repository::new(&[
        ("main.tf", UNTYPED),
        (".tflint.hcl", ""),
        ("a/main.tf", UNTYPED),
        ("own/main.tf", UNTYPED),
        ("own/.tflint.hcl", ""),
        ("scoped/main.tf", UNTYPED),
        ("ci/scoped.hcl", ""),
        ("rlint.toml", "[[scope]]\npaths = [\"scoped\"]\nconfig = \"ci/scoped.hcl\""),
    ]);
    History::start(&repository, ".");
    assert_eq!(linted(&repository, &[".tflint.hcl"]), ["a", "."]);
    assert_eq!(linted(&repository, &["ci/scoped.hcl"]), ["scoped"]);
    assert_eq!(linted(&repository, &["rlint.toml"]), ["a", ".", "own", "scoped"]);

    repository.write("ci/scoped.hcl", "odd {}");
    repository.lint(&["ci/scoped.hcl"]).assert_error("ci/scoped.hcl:1", "");
    repository.remove("ci/scoped.hcl");
    repository.lint(&["ci/scoped.hcl"]).assert_error("rlint.toml:3", "ci/scoped.hcl");
    repository.remove("rlint.toml");
    repository.remove(".tflint.hcl");
    assert_eq!(linted(&repository, &[".tflint.hcl"]), ["a", ".", "scoped"]);
}

#[test]
fn a_deleted_unit_stands_for_those_that_depend_on_it() {
    let dependant = "dependency \"vpc\" { config_path = \"../vpc\" }";
    let repository =
        Repository::new(&[("vpc/terragrunt.hcl", ""), ("app/terragrunt.hcl", dependant)]);
    History::start(&repository, ".");
    repository.remove("vpc");
    let run = repository.lint(&["vpc/terragrunt.hcl", "--strict"]);
    assert_eq!(run.findings(), ["app/terragrunt.hcl:1 terragrunt_missing_path"]);
}

#[test]
fn an_environment_stands_for_its_modules_even_once_it_is_deleted() {
    let repository = Repository::new(&[
        ("rlint.toml", "environments = [\"envs/*.tfvars\"]"),
        ("app/main.tf", UNTYPED),
        ("app/envs/dev.tfvars", "zone = 1"),
        ("app/envs/prd.tfvars", "zone = 2"),
        ("other/main.tf", UNTYPED),
    ]);
    History::start(&repository, ".");
    assert_eq!(linted(&repository, &["app/envs/dev.tfvars"]), ["app"]);
    repository.remove("app/envs/dev.tfvars");
    assert_eq!(linted(&repository, &["app/envs/dev.tfvars"]), ["app"]);
}
