//! Rare spellings and links, and secrets on reported lines.

use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

fn with_rule(rule: &str, options: &str, module: &str) -> Vec<String> {
    let config = format!("rule \"terraform_{rule}\" {{\nenabled = true\n{options}\n}}");
    Repository::new(&[(".tflint.hcl", &config), ("main.tf", module)])
        .lint(&[&format!("--only=terraform_{rule}")])
        .places()
}

#[test]
fn a_boolean_option_may_be_quoted() {
    let call = "module \"m\" {\nsource = \"a/b/c\"\nversion = \"~> 1\"\n}";
    assert_eq!(with_rule("module_version", "exact = \"true\"", call), ["main.tf:3"]);
    assert!(with_rule("module_version", "exact = \"false\"", call).is_empty());
}

#[test]
fn a_null_list_or_option_is_not_set() {
    let config = "config {\nvarfile = null\nignore_module = null\n}";
    let repository = Repository::new(&[(".tflint.hcl", config), ("main.tf", UNTYPED)]);
    assert_eq!(repository.lint(&[ONLY_TYPED]).places(), ["main.tf:1"]);
    let call = "module \"m\" { source = \"github.com/a/b?ref=main\" }";
    assert_eq!(with_rule("module_pinned_source", "default_branches = null", call), ["main.tf:1"]);
}

#[test]
fn a_custom_format_does_not_replace_a_built_in_one() {
    let options = "custom_formats = { snake_case = { regex = \"^X\", description = \"X\" } }\nformat = \"snake_case\"";
    assert!(with_rule("naming_convention", options, UNTYPED).is_empty());
}

#[test]
fn a_url_needs_a_host_and_a_numeric_port() {
    for (server, findings) in [("git@h.test:team", 1), ("git@h.test:22", 0), ("u:p@[::1]", 0)] {
        let call = format!("module \"m\" {{ source = \"git::ssh://{server}/a?ref=v1\" }}");
        assert_eq!(with_rule("module_pinned_source", "", &call).len(), findings, "{server}");
    }
}

#[test]
fn a_provider_entry_may_have_keys_in_parentheses() {
    let module = "provider \"a\" {}\nterraform {\nrequired_providers {\na = { (\"source\") = \"b/a\", version = \"1\" }\n}\n}";
    assert!(with_rule("required_providers", "", module).is_empty());
}

#[test]
fn a_provider_block_with_nothing_to_override_is_no_use() {
    let repository = Repository::new(&[("main.tf", ""), ("override.tf", "provider \"a\" {}")]);
    assert!(repository.lint(&["--only=terraform_required_providers"]).places().is_empty());
}

#[test]
fn an_installed_module_uses_the_providers_of_its_caller() {
    let repository = Repository::new(&[
        (
            "main.tf",
            "module \"m\" { source = \"a/b/c\" }\nterraform {\nrequired_providers {\naws = {}\ndns = {}\n}\n}",
        ),
        (".terraform/modules/modules.json", r#"{"Modules": [{"Key": "m", "Dir": "got"}]}"#),
        ("got/main.tf", "resource \"aws_vpc\" \"a\" {}"),
    ]);
    let run = repository.lint(&["--only=terraform_unused_required_providers", "--module"]);
    assert_eq!(run.places(), ["main.tf:5"]);
}

#[test]
fn an_undeclared_resource_is_unknown_and_its_neighbours_stay_known() {
    let module = "locals { a = { id = aws_vpc.gone.id, net = module.gone.id, size = 2 } }";
    let run =
        Repository::new(&[("main.tf", module)]).run(&["--eval=local.a.size", "--eval=local.a.id"]);
    assert_eq!(run.stdout, "2\n(unknown)\n");
}

#[test]
fn what_loads_is_what_tflint_loads() {
    for (name, text, cause) in [
        ("a.tf", "locals {\ntags {}\n}", "`=`"),
        ("a.tf.json", "\nnull", "object"),
        ("a.tf.json", "{\n\"resource\": {\"a_b\": {}}}", "label"),
    ] {
        let run = Repository::new(&[(name, text)]).lint(&[]);
        run.assert_error(&format!("{name}:2"), cause);
    }
    let repository = Repository::new(&[("a.tf", "moved \"a\" {}\naction \"a\" {}")]);
    assert!(repository.lint(&[ONLY_TYPED]).places().is_empty());
}

#[test]
fn a_reported_line_shows_no_secret() {
    for module in [
        "variable \"a\" {\nsensitive = true\ndefault = {\nk = 1\nk = \"hunter2\"\n}\n}",
        "variable \"a\" {\ndefault = \"hunter2\nsensitive = true\n}",
        "module \"a\" { source = \"git::https://me:hunter2@h.test/a\" }",
        "module \"a\" { source = \"git::https://hunter2@h.test/a\" }",
        "module \"a\" { source = \"git::ssh://git@h.test/a?sshkey=hunter2\" }",
    ] {
        let run = Repository::broken(&[("main.tf", module)]).run(&[]);
        let printed = run.stdout + &run.stderr;
        assert!(run.status != 0 && !printed.contains("hunter2"), "{printed}");
    }
    let plain = "module \"a\" { source = \"git::ssh://git@h.test/a\" }";
    assert!(Repository::new(&[("main.tf", plain)]).run(&[]).stdout.contains(plain));
}

#[cfg(unix)]
#[test]
fn an_optional_file_may_be_a_link_to_nothing() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    repository.link(".tflint.hcl", "absent");
    repository.link("terraform.tfvars", "absent");
    assert_eq!(repository.lint(&[ONLY_TYPED]).places(), ["main.tf:1"]);
}

#[cfg(unix)]
#[test]
fn a_config_that_was_only_found_may_not_be_a_stream() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    repository.link(".tflint.hcl", "/dev/stdin");
    repository.lint(&[]).assert_error(".tflint.hcl:1", "not a regular file");
    assert_eq!(repository.lint(&[ONLY_TYPED, "--config=/dev/null"]).places(), ["main.tf:1"]);
}

#[cfg(unix)]
#[test]
fn a_module_behind_a_link_calls_its_real_neighbours() {
    let repository = Repository::new(&[
        ("real/app/main.tf", "variable \"a\" {}\nmodule \"m\" { source = \"../net\" }"),
        ("real/net/main.tf", ""),
    ]);
    repository.link("app", "real/app");
    assert_eq!(repository.lint(&[ONLY_TYPED, "--chdir=app"]).places(), ["real/app/main.tf:1"]);
    assert_eq!(repository.lint(&[ONLY_TYPED, "app"]).places(), ["app/main.tf:1"]);
}

#[test]
fn a_file_annotation_without_a_list_or_after_another_is_no_error() {
    let text = "\n# tflint-ignore-file: \n# tflint-ignore: all # not tflint-ignore-file: all\nvariable \"a\" {}\n";
    let run = Repository::new(&[("main.tf", text)]).run(&["--only=terraform_typed_variables"]);
    assert_eq!((run.stdout + &run.stderr).trim(), "");
}
