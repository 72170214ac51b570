//! `rlint.toml`.

use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

fn with_project(settings: &str) -> Repository {
    Repository::new(&[
        ("rlint.toml", settings),
        ("app/main.tf", UNTYPED),
        ("app/main.gen.tf", UNTYPED),
        ("vendor/dns/main.tf", UNTYPED),
    ])
}

#[test]
fn a_glob_for_a_folder_excludes_all_beneath_it() {
    for glob in ["vendor", "vendor/", "./vendor/**", "/vendor/*", "**/dns"] {
        let repository = with_project(&format!("exclude = [\"{glob}\"]"));
        repository.write("vendor/dns/broken.tf", "{");
        let run = repository.lint_in("app", &[ONLY_TYPED, "..", "../vendor/dns/main.tf"]);
        assert_eq!(run.places(), ["main.gen.tf:1", "main.tf:1"], "{glob}");
    }
}

#[test]
fn a_star_stays_within_one_folder() {
    let count = |glob| {
        with_project(&format!("exclude = [\"{glob}\"]")).lint(&[ONLY_TYPED, "app"]).places().len()
    };
    assert_eq!((count("*.gen.tf"), count("**/*.gen.tf")), (2, 1));
}

#[test]
fn excludes_hold_in_submodules_and_nested_projects() {
    for marker in ["vendor/dns/.git", "vendor/dns/rlint.toml"] {
        let repository = with_project("exclude = [\"vendor\"]");
        repository.write(marker, "");
        assert!(repository.lint(&[ONLY_TYPED, "vendor"]).places().is_empty(), "{marker}");
    }
}

#[test]
fn the_last_matching_scope_gives_the_config() {
    let repository = with_project(
        "[[scope]]\npaths = ['**']\nconfig = 'lint/off.hcl'\n\
         [[scope]]\npaths = ['vendor']\nconfig = 'lint/on.hcl'\n",
    );
    let disabled = "config { disabled_by_default = true }\n";
    repository.write("lint/off.hcl", disabled);
    repository.write(
        "lint/on.hcl",
        format!("{disabled}rule \"terraform_typed_variables\" {{ enabled = true }}"),
    );
    assert_eq!(repository.lint(&["."]).places(), ["vendor/dns/main.tf:1"]);
    assert_eq!(repository.lint_in("vendor/dns", &[]).places(), ["main.tf:1"]);
    assert!(repository.lint(&[".", "--config=lint/off.hcl"]).places().is_empty());
}

#[test]
fn a_changed_severity_decides_the_exit_status() {
    for (severity, level, status) in [("error", "error", 2), ("notice", "info", 0)] {
        let repository =
            with_project(&format!("severity.terraform_typed_variables = '{severity}'"));
        let run = repository.lint(&[ONLY_TYPED, ".", "--minimum-failure-severity=warning"]);
        assert_eq!(
            (run.status, &run.json()["issues"][0]["rule"]["severity"]),
            (status, &level.into())
        );
    }
}

#[test]
fn a_severity_may_be_for_a_plugin_that_this_run_does_not_load() {
    let repository =
        with_project("strict = true\nseverity.google_project_service_invalid_service = 'notice'");
    assert_eq!(repository.lint(&[ONLY_TYPED, "vendor"]).places(), ["vendor/dns/main.tf:1"]);
}

#[test]
fn a_mistake_is_a_located_error() {
    for (settings, cause) in [
        ("excludes = []", "`excludes`"),
        ("exclude = 'vendor'", "sequence"),
        ("exclude = ['a[']", "a["),
        ("strict = ", ""),
        ("severity.terraform_typed_variables = 'fatal'", "`fatal`"),
        ("severity.terraform_untyped = 'error'", "`terraform_untyped`"),
        ("severity.terrafrom_typed_variables = 'error'", "`terraform_typed_variables`?"),
        ("scope = [{ paths = ['x'], config = 'absent.hcl' }]", "absent.hcl"),
        ("scope = [{ path = ['x'] }]", "`path`"),
    ] {
        with_project(&format!("\u{feff}# é\r\n{settings}"))
            .lint(&["."])
            .assert_error("rlint.toml:2", cause);
    }
}
