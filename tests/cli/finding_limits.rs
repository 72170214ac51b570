//! The limits on the findings of a rule and of a run.

use crate::repository::{ONLY_TYPED, Repository, Run, UNTYPED};

fn lint_with_limit(repository: &Repository, limit: &str, args: &[&str]) -> Run {
    let mut command = repository.command(".", args);
    Run::of(command.arg("--format=json").env("RLINT_MAX_FINDINGS", limit))
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn untyped(count: usize) -> String {
    each(count, |n| format!("variable \"v{n}\" {{}}"))
}

#[test]
fn a_rule_stops_after_10_000_findings_in_a_module() {
    let calls = each(1000, |n| format!("module \"m{n}\" {{ source = \"./m\" }}"));
    let repository = Repository::new(&[("main.tf", &calls), ("m/main.tf", &untyped(1000))]);
    let run = repository.run(&["--only=terraform_module_arguments", "--format=compact"]);
    let findings: Vec<_> = run.stdout.lines().filter(|it| it.starts_with("main.tf:")).collect();
    assert_eq!((run.status, findings.len()), (2, 10_000));
    assert!(findings[9999].starts_with("main.tf:10:"), "{}", findings[9999]);
    assert!(
        run.stderr.contains("terraform_module_arguments stopped after 10000"),
        "{}",
        run.stderr
    );
}

#[test]
fn hidden_findings_do_not_count() {
    let ignored = format!("# tflint-ignore-file: all\n{}", untyped(5));
    let repository = Repository::new(&[
        ("a.tf", &ignored),
        ("b.tf", &untyped(5).replace("\"v", "\"b")),
        ("c.tf", &untyped(5).replace("\"v", "\"c")),
        ("d.tf", &untyped(2).replace("\"v", "\"d")),
        ("rlint.toml", "exclude = [\"b.tf\"]"),
    ]);
    let run = lint_with_limit(&repository, "2", &[ONLY_TYPED, "--filter=[abd].tf"]);
    assert_eq!(run.places(), ["d.tf:1", "d.tf:2"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn a_plugins_rule_stops_too_and_its_repeats_do_not_count() {
    let module = each(4, |n| {
        let ignore = if n == 0 { "# tflint-ignore: all" } else { "" };
        format!(
            "resource \"aws_instance\" \"a{n}\" {{\ncount = 5\nami = count.index\n\
             instance_type = \"t9.vast\" {ignore}\n}}"
        )
    });
    let repository = Repository::new(&[("main.tf", &module)]);
    let args = ["--enable-plugin=aws", "--only=aws_instance_invalid_type"];
    let run = lint_with_limit(&repository, "2", &args);
    assert_eq!(run.places(), ["main.tf:9", "main.tf:14"]);
    assert!(run.stderr.contains("aws_instance_invalid_type stopped after 2"), "{}", run.stderr);
    assert_eq!(lint_with_limit(&repository, "3", &args).stderr, "");
}

#[test]
fn a_comment_past_the_limit_is_not_called_unused() {
    let text = format!("{}# tflint-ignore: terraform_typed_variables\n{UNTYPED}", untyped(3));
    let repository = Repository::new(&[("main.tf", &text)]);
    let run = lint_with_limit(&repository, "2", &[ONLY_TYPED, "--only=terraform_unused_ignore"]);
    assert_eq!(run.findings(), ["main.tf:1 typed_variables", "main.tf:2 typed_variables"]);
    assert!(!run.stderr.contains("unused_ignore"), "{}", run.stderr);
}

#[test]
fn a_run_keeps_the_first_findings_on_any_number_of_threads_and_fails_for_the_rest() {
    let repository = Repository::new(&[("z/main.tf", "output \"a\" { value = var.absent }")]);
    for n in 10..40 {
        repository.write(&format!("m{n}/main.tf"), untyped(2));
    }
    let rules = [ONLY_TYPED, "--only=terraform_undefined_reference"];
    for workers in ["--max-workers=1", "--max-workers=8"] {
        let args = [&rules[..], &[".", workers, "--minimum-failure-severity=error"]].concat();
        let run = lint_with_limit(&repository, "3", &args);
        assert_eq!(run.places(), ["m10/main.tf:1", "m10/main.tf:2", "m11/main.tf:1"]);
        assert_eq!(run.status, 2);
        let names = "more of terraform_typed_variables, terraform_undefined_reference;";
        assert!(run.stderr.contains(names), "{}", run.stderr);
    }
}

#[test]
fn a_finding_that_units_share_counts_once() {
    let repository = Repository::new(&[("root.hcl", "inputs = { password = \"q7Lm2xVr9\" }")]);
    for n in 0..5 {
        repository.write(&format!("u{n}/terragrunt.hcl"), "include { path = \"../root.hcl\" }");
    }
    let run = lint_with_limit(&repository, "1", &[".", "--only=terraform_hardcoded_secret"]);
    assert_eq!(run.places(), ["root.hcl:1"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn fixing_goes_on_past_the_limit() {
    let repository = Repository::new(&[("main.tf", &"// a\n".repeat(5))]);
    lint_with_limit(&repository, "2", &["--only=terraform_comment_syntax", "--fix"]);
    assert_eq!(repository.read("main.tf"), "# a\n".repeat(5));
}

#[test]
fn the_limit_must_be_a_number() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    for limit in ["0", "many"] {
        lint_with_limit(&repository, limit, &[]).assert_error("", "RLINT_MAX_FINDINGS");
    }
}
