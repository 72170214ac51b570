//! A module's findings are the same whichever paths a run is given.

use crate::repository::{Repository, Run};

const AWS: (&str, &str) = (
    ".tflint.hcl",
    r#"plugin "aws" { enabled = true }
rule "aws_resource_missing_tags" {
  enabled = true
  tags    = ["Owner"]
}"#,
);
const OLD_ARGUMENT: &str = "resource \"aws_eip\" \"a\" { vpc = true }\n";
const OLD_PROVIDER: &str = "terraform {\n  required_providers {\n    aws = \"~> 4.0\"\n  }\n}\n";
const QUEUE: &str = "resource \"aws_sqs_queue\" \"a\" {}\n";
const TAGGED: &str = "provider \"aws\" {\n  default_tags {\n    tags = { Owner = \"a\" }\n  }\n}\n";
const UNKNOWN_ARGUMENT: &str = "--only=aws_unknown_argument";
const TAGS: &str = "--only=aws_resource_missing_tags";

fn call(source: &str) -> String {
    format!("module \"m\" {{ source = \"{source}\" }}\n")
}

fn unit(source: &str, generated: &str) -> String {
    format!(
        "terraform {{ source = \"{source}\" }}\ngenerate \"g\" {{\n  path = \"g.tf\"\n  \
         if_exists = \"overwrite\"\n  contents = <<E\n{generated}E\n}}\n"
    )
}

/// The findings in `module`, which every way of reaching it must agree on.
#[track_caller]
fn findings_in(module: &str, rule: &str, files: &[(&str, &str)]) -> usize {
    let repository = Repository::new(&[&[AWS], files].concat());
    let file = format!("{module}/main.tf");
    let count = |run: Run| run.places().iter().filter(|place| place.contains("main.tf")).count();
    let top = module.split('/').next().filter(|top| top.starts_with('.')).unwrap_or(".");
    let whole = repository.lint(&[rule, top]).places();
    let expected = whole.iter().filter(|place| place.starts_with(&file)).count();
    assert_eq!(count(repository.lint(&[rule, module])), expected);
    assert_eq!(count(repository.lint(&[rule, &file])), expected);
    assert_eq!(count(repository.lint_in(module, &[rule, "main.tf"])), expected);
    expected
}

#[test]
fn a_version_holds_from_a_unit_or_a_caller_at_any_distance() {
    let module = ("m/main.tf", OLD_ARGUMENT);
    let count =
        |others: &[(&str, &str)]| findings_in("m", UNKNOWN_ARGUMENT, &[&[module], others].concat());
    assert_eq!(count(&[]), 1);
    assert_eq!(count(&[("a/main.tf", &call("../m"))]), 1);
    assert_eq!(count(&[("live/terragrunt.hcl", &unit("../m", OLD_PROVIDER))]), 0);
    let (direct, above) = (call("../m"), call("..\\\\a") + OLD_PROVIDER);
    assert_eq!(count(&[("a/main.tf", &direct), ("b/main.tf", &above)]), 0);
    assert_eq!(
        count(&[("a/main.tf", &direct), ("u/terragrunt.hcl", &unit("../a", OLD_PROVIDER))]),
        0
    );
    // A path that is no call's source makes no caller.
    assert_eq!(count(&[("a/main.tf", &format!("locals {{ a = \"../m\" }}\n{OLD_PROVIDER}"))]), 1);
}

#[test]
fn a_hidden_folder_has_callers_inside_and_outside_it() {
    let module = (".infra/m/main.tf", OLD_ARGUMENT);
    for (file, source) in [(".infra/a/main.tf", "../m"), ("a/main.tf", "../.infra/m")] {
        let caller = call(source) + OLD_PROVIDER;
        assert_eq!(findings_in(".infra/m", UNKNOWN_ARGUMENT, &[module, (file, &caller)]), 0);
    }
}

#[test]
fn a_submodule_has_callers_in_the_checkout_around_it() {
    let caller = call("../vendor/m") + OLD_PROVIDER;
    let files = [
        (".gitmodules", ""),
        ("vendor/.git", "gitdir: ../.git/modules/vendor"),
        ("vendor/.tflint.hcl", AWS.1),
        ("vendor/m/main.tf", OLD_ARGUMENT),
        ("a/main.tf", &caller),
    ];
    assert_eq!(findings_in("vendor/m", UNKNOWN_ARGUMENT, &files), 0);
}

#[test]
fn a_generated_declaration_can_also_bring_a_finding() {
    let files = [
        ("m/main.tf", "variable \"a\" {}\n"),
        ("u/terragrunt.hcl", &unit("../m", "variable \"a\" {}\n")),
    ];
    assert_eq!(findings_in("m", "--only=terraform_duplicate_declaration", &files), 1);
}

#[test]
fn a_tag_is_missing_only_if_it_is_under_some_caller() {
    let count = |others: &[(&str, &str)]| {
        findings_in("m", TAGS, &[&[("m/main.tf", QUEUE)], others].concat())
    };
    let tagged = call("../m") + TAGGED;
    assert_eq!(count(&[]), 1);
    assert_eq!(count(&[("a/main.tf", &tagged)]), 0);
    assert_eq!(count(&[("a/main.tf", &tagged), ("b/main.tf", &call("../m"))]), 1);
    assert_eq!(count(&[("a/main.tf", &call("../m")), ("b/main.tf", &(call("../a") + TAGGED))]), 0);
    assert_eq!(count(&[("u/terragrunt.hcl", &unit("../m", TAGGED))]), 0);
    assert_eq!(count(&[("u/terragrunt.hcl", &unit("../m", "provider \"aws\" {}\n"))]), 1);

    let passes_bare = "provider \"aws\" {\n  alias = \"bare\"\n  region = \"eu-west-1\"\n}\n\
                       module \"m\" {\n  source = \"../m\"\n  providers = { aws = aws.bare }\n}\n";
    assert_eq!(count(&[("a/main.tf", &format!("{TAGGED}{passes_bare}"))]), 1);
    let from_variable = TAGGED.replace("{ Owner = \"a\" }", "var.tags") + &call("../m");
    for (default, expected) in [("{ Owner = \"a\" }", 0), ("{}", 1)] {
        let caller = format!("variable \"tags\" {{ default = {default} }}\n{from_variable}");
        assert_eq!(count(&[("a/main.tf", &caller)]), expected);
    }
}

#[test]
fn without_paths_a_module_is_a_root_as_in_tflint() {
    let caller = call("../m") + TAGGED;
    let repository = Repository::new(&[AWS, ("m/main.tf", QUEUE), ("a/main.tf", &caller)]);
    let run = repository.lint(&[TAGS, "--chdir=m", "--config=../.tflint.hcl"]);
    assert_eq!(run.places(), ["m/main.tf:1"]);
}

#[test]
fn the_repository_is_searched_only_for_what_a_run_needs() {
    let unused = "variable \"a\" {}\n".to_owned() + QUEUE;
    let pinned = "provider \"aws\" { version = \"~> 6.0\" }\n";
    let repository = Repository::new(&[
        AWS,
        ("good/main.tf", &unused),
        ("good/aws.tf", pinned),
        ("bad/main.tf", OLD_ARGUMENT),
        ("bad/aws.tf", pinned),
        ("open/main.tf", QUEUE),
    ]);
    let searches = |args: &[&str]| {
        let mut command = repository.command(".", args);
        let log = Run::of(
            command.arg("--disable-rule=aws_resource_missing_tags").env("TFLINT_LOG", "debug"),
        );
        for step in ["discover", "settings", "prepare", "rules", "filter", "report"] {
            assert!(log.stderr.contains(&format!("{step}: close time.busy=")), "{}", log.stderr);
        }
        ["search for units", "search for callers"].map(|search| log.stderr.contains(search))
    };
    assert_eq!(searches(&["good/main.tf"]), [false, false]);
    assert_eq!(searches(&["--strict", "good/main.tf"]), [true, false]);
    assert_eq!(searches(&["--strict", "bad/main.tf"]), [true, true]);
    // A caller may hold it to any major version.
    assert_eq!(searches(&["--strict", "open/main.tf"]), [true, true]);
    assert_eq!(searches(&["--upgrade=aws=6", "open/main.tf"]), [true, false]);
}
