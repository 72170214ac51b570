//! Which config applies to a module.

use crate::repository::{Repository, Run, UNTYPED};

/// A repository with a module in `envs/dev`, and an empty file for each of `configs`.
fn with_configs(configs: &[&str]) -> Repository {
    let repository = Repository::new(&[("envs/dev/main.tf", UNTYPED)]);
    for name in configs {
        repository.write(name, if name.ends_with(".json") { "{}" } else { "" });
    }
    repository
}

/// What `--verbose` says about the one module.
#[track_caller]
fn chosen(repository: &Repository, folder: &str, args: &[&str]) -> String {
    let run = Run::of(repository.command(folder, args).arg("--verbose"));
    assert_eq!(run.status, 2, "{}", run.stderr);
    run.stderr.lines().next().unwrap().split_once(": ").unwrap().1.into()
}

#[test]
fn a_tflint_command_looks_in_the_module_and_at_home() {
    let repository = with_configs(&[".tflint.hcl"]);
    let choice = || chosen(&repository, ".", &["--recursive"]);
    assert_eq!(choice(), "envs/dev: the defaults (no config was found)");
    repository.write("home/.tflint.hcl", "");
    assert!(choice().ends_with("home/.tflint.hcl (in the home folder)"));
    repository.write("envs/dev/.tflint.json", "{}");
    assert_eq!(choice(), "envs/dev: envs/dev/.tflint.json (in the module's folder)");
    repository.write("envs/dev/.tflint.hcl", "");
    assert_eq!(choice(), "envs/dev: envs/dev/.tflint.hcl (in the module's folder)");
}

#[test]
fn recursive_says_once_that_it_passes_over_a_config() {
    let repository = with_configs(&[".tflint.hcl", "envs/prd/main.tf"]);
    let notes = repository.lint(&["--recursive"]).stderr;
    assert!(notes.starts_with("note: .tflint.hcl does not apply") && notes.lines().count() == 1);
    assert_eq!(repository.lint(&["."]).stderr, "");
}

#[test]
fn paths_and_projects_take_the_nearest_config_above() {
    let repository = with_configs(&[".tflint.hcl", "envs/.tflint.hcl", "home/.tflint.hcl"]);
    let nearest = "envs/dev: envs/.tflint.hcl (the nearest above the module)";
    assert_eq!(chosen(&repository, ".", &["envs/dev/main.tf"]), nearest);
    repository.write("rlint.toml", "");
    assert_eq!(
        chosen(&repository, ".", &["--chdir=envs/dev"]),
        format!("{nearest} and rlint.toml")
    );
}

#[test]
fn a_relative_config_is_sought_upward_and_then_at_the_start() {
    let repository = with_configs(&["tools/ci/lint.hcl"]);
    let choice = || chosen(&repository, "tools", &["--chdir=../envs/dev", "-c", "./ci/lint.hcl"]);
    assert_eq!(choice(), "../envs/dev: ci/lint.hcl (named by --config)");
    repository.write("ci/lint.hcl", "");
    assert_eq!(choice(), "../envs/dev: ../ci/lint.hcl (named by --config)");
    repository.write("envs/dev/ci/lint.hcl", "");
    assert_eq!(choice(), "../envs/dev: ../envs/dev/ci/lint.hcl (named by --config)");
}

#[test]
fn no_search_leaves_the_repository() {
    let repository = with_configs(&["lint.hcl", ".tflint.hcl", "envs/.git"]);
    repository.write("rlint.toml", "not TOML");
    assert_eq!(chosen(&repository, "envs", &["."]), "dev: the defaults (no config was found)");
    repository.lint_in("envs/dev", &["--config=lint.hcl"]).assert_error("", "lint.hcl");
}

#[test]
fn the_flag_beats_the_environment() {
    let repository = with_configs(&["a.hcl", "b.hcl"]);
    let notes = |args| {
        let mut command = repository.command(".", args);
        Run::of(command.env("TFLINT_CONFIG_FILE", "a.hcl").env("TFLINT_LOG", "debug")).stderr
    };
    assert!(notes(&["envs", "--config="]).contains("a.hcl (named by TFLINT_CONFIG_FILE)"));
    assert!(notes(&["envs", "--config=b.hcl"]).contains("b.hcl (named by --config)"));
}

#[test]
fn one_bad_config_is_reported_once_and_hides_no_other_module() {
    let repository = with_configs(&["envs/prd/main.tf"]);
    repository.write("envs/.tflint.hcl", "config { colour = true }");
    repository.write("tools/main.tf", UNTYPED);
    let run = repository.lint(&[".", crate::repository::ONLY_TYPED]);
    run.assert_error("envs/.tflint.hcl:1", "colour");
    assert_eq!(run.findings_despite_errors(), ["tools/main.tf:1 typed_variables"]);
}
