//! What `--fix` must not delete, though the module itself does not use it.

use crate::repository::Repository;

const RULE: &str = "--only=terraform_unused_declarations";
const LOCAL: &str = "locals {\n  spare = 1\n}\n";
const VARIABLE: &str = "variable \"spare\" {}\n";

/// Whether `spare` is gone from `m/main.tf` after a run on that file alone.
fn is_deleted(flags: &[&str], text: &str, others: &[(&str, &str)]) -> bool {
    is_deleted_in(&Repository::new(&[&[("m/main.tf", text)], others].concat()), flags)
}

fn is_deleted_in(repository: &Repository, flags: &[&str]) -> bool {
    let text = repository.read("m/main.tf");
    let run = repository.lint(&[&[RULE, "--fix", "m/main.tf"], flags].concat());
    assert_eq!(run.status, 2, "{}", run.stdout);
    repository.read("m/main.tf") != text
}

#[test]
fn what_a_test_or_a_query_reads_stays() {
    let native = "run \"r\" {\n  assert { condition = local.spare }\n}\n";
    let json = r#"{"run": {"r": {"assert": [{"condition": "${local.spare}"}]}}}"#;
    let from_above = native.replace("  assert", "  module { source = \"./m\" }\n  assert");
    assert!(is_deleted(&["--unsafe-fixes"], LOCAL, &[("other/tests/a.tftest.hcl", native)]));
    for reader in [
        ("m/a.tftest.json", json),
        ("m/tests/a.tofutest.json", json),
        ("m/integration/a.tftest.hcl", native),
        ("m/tests/unit/fast/a.tftest.hcl", native),
        ("m/.tests/a.tftest.hcl", native),
        ("tests/a.tftest.hcl", &from_above),
        ("m/a.tfquery.hcl", "list \"a\" \"b\" {\n  limit = local.spare\n}\n"),
        ("m/a.tfquery.json", r#"{"list": {"a": {"b": {"config": {"c": "${local.spare}"}}}}}"#),
    ] {
        assert!(!is_deleted(&["--unsafe-fixes"], LOCAL, &[reader]), "{}", reader.0);
    }
    let expected = r#"{"run": {"r": {"expect_failures": ["var.spare"]}}}"#;
    assert!(!is_deleted(&["--unsafe-fixes"], VARIABLE, &[("m/a.tftest.json", expected)]));
}

#[test]
fn a_local_that_may_fail_a_plan_needs_an_unsafe_fix() {
    let module = |value: &str| {
        format!(
            "variable \"a\" {{}}\nvariable \"tags\" {{ type = map(string) }}\n\
             output \"a\" {{ value = [var.a, var.tags] }}\nlocals {{\n  spare = {value}\n}}\n"
        )
    };
    for value in [
        r#"lookup(var.a, "owner")"#,
        r#"var.a["owner"]"#,
        r#"regex("^a", var.a)"#,
        "lower(one(var.a))",
        r#"var.a ? null : file("why")"#,
        r#"var.a ? true : tobool("why")"#,
        r#"[for key in ["a"] : coalesce(var.a, key)[0]]"#,
        "provider::p::check(var.a)",
        "var.tags.owner",
    ] {
        assert!(!is_deleted(&[], &module(value), &[]), "{value}");
        assert!(is_deleted(&["--unsafe-fixes"], &module(value), &[]), "{value}");
    }
    for value in [
        "merge(var.a, { b = lower(var.a.b) })",
        r#"lookup(var.a, "owner", null)"#,
        "try(var.a[0], can(one(var.a)))",
        r#"[var.a, ["a"][0], regex("a", "a")]"#,
        "[for list in [[1]] : list[0]]",
    ] {
        assert!(is_deleted(&[], &module(value), &[]), "{value}");
    }
}

#[test]
fn what_a_misspelt_reference_may_mean_needs_an_unsafe_fix() {
    let data = "data \"a\" \"spare\" {}\n";
    for (declaration, reference, is_safe) in [
        (LOCAL, "local.other", false),
        (LOCAL, "local[\"spare\"]", false),
        (LOCAL, "locals.spare", false),
        (LOCAL, "var.spare", false),
        (LOCAL, "data.a.other.id", true),
        (data, "data.a.other.id", false),
        (data, "a.spare.id", false),
        (data, "local.other", true),
    ] {
        let text = format!("{declaration}output \"a\" {{ value = {reference} }}\n");
        assert_eq!(is_deleted(&[], &text, &[]), is_safe, "{reference}");
        assert!(is_deleted(&["--unsafe-fixes"], &text, &[]), "{reference}");
    }
}

#[test]
fn a_variable_stays_while_anything_in_the_repository_must_set_it() {
    let call =
        |arguments: &str| format!("module \"m\" {{\n  source = \"../m\"\n  {arguments}\n}}\n");
    let is_deleted = |others: &[(&str, &str)]| is_deleted(&["--unsafe-fixes"], VARIABLE, others);
    assert!(is_deleted(&[("a/main.tf", &call(""))]));
    assert!(!is_deleted(&[("a/main.tf", &call("spare = 1"))]));
    assert!(!is_deleted(&[(".ci/main.tf", &call("spare = 1"))]));
    assert!(is_deleted(&[(".terraform/main.tf", &call("spare = 1"))]));
    assert!(!is_deleted(&[("a/main.tf", &call("_ { spare = 1 }"))]));
    let broken =
        Repository::broken(&[("m/main.tf", VARIABLE), ("a/main.tf", &call("spare = = 1"))]);
    assert!(!is_deleted_in(&broken, &["--unsafe-fixes"]));
    assert!(!is_deleted(&[("a/main.tf", &call("")), ("a/main.tofu", &call("spare = 1"))]));
    assert!(!is_deleted(&[
        ("a/main.tf", &call("")),
        ("a/override.tf", "module \"m\" { spare = 1 }")
    ]));
    assert!(!is_deleted(&[(
        "a/main.tf.json",
        r#"{"module": {"m": {"source": "../m", "spare": 1}}}"#
    )]));
    assert!(!is_deleted(&[(".tflint.hcl", "config { variables = [\"spare=1\"] }")]));
}
