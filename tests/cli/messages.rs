//! What a run says about folders, mistyped names and having nothing to check.

use crate::repository::{Repository, UNTYPED};

#[track_caller]
fn assert_says(args: &[&str], files: &[(&str, &str)], text: &str) {
    let run = Repository::new(files).run(args);
    let printed = run.stdout + &run.stderr;
    assert!(printed.contains(text), "{printed}");
}

#[test]
fn the_current_folder_is_named_in_words() {
    let remote = [("main.tf", "module \"m\" { source = \"a/b/c\" }")];
    assert_says(&["--call-module-type=all"], &remote, "`terraform init` in the current folder.");
    assert_says(&["--module"], &remote, "`terraform init` in the current folder.");
    assert_says(&["--var=a=1"], &remote, "the module in the current folder declares");
    assert_says(
        &[],
        &[("main.tf", "module \"m\" { source = \"./\" }")],
        "in the current folder calls",
    );
    assert_says(&[], &[], "no Terraform file in the current folder;");
}

#[test]
fn a_suggestion_ignores_letter_case() {
    assert_says(&["--var=ZONE=a"], &[("main.tf", UNTYPED)], "Did you mean `zone`?");
    assert_says(&["--strict"], &[("main.tf", "output \"a\" { value = UPPER(\"a\") }")], "`upper`?");
    assert_says(&["--only=TERRAFORM_FORMAT"], &[("main.tf", UNTYPED)], "`terraform_format`?");
}

#[test]
fn a_run_that_checks_nothing_says_why() {
    assert_says(&["."], &[("live/terragrunt.hcl", "")], "`--strict`");
    assert_says(&[], &[("terragrunt.hcl", "")], "`--strict`");
    assert_says(
        &["."],
        &[("a/main.tf", UNTYPED), ("rlint.toml", "exclude = [\"a\"]")],
        "`exclude`",
    );
    let none = (".tflint.hcl", "config { disabled_by_default = true }");
    assert_says(&[], &[("main.tf", UNTYPED), none], "no rule is enabled");
}

#[test]
fn only_a_name_near_a_built_in_rule_is_called_unknown() {
    let text = "# tflint-ignore: terraform_output_separate, terraform_sensitive_variable_no_default\n\
                # tflint-ignore: terrafrom_typed_variable\n";
    let run = Repository::new(&[("main.tf", text)]).lint(&["--only=terraform_unused_ignore"]);
    assert_eq!(run.places(), ["main.tf:2"]);
    assert!(run.stdout.contains("did you mean `terraform_typed_variables`?"), "{}", run.stdout);
}
