//! Slips in rule files, and conditions that fail.

use super::{IS_SMALL, LARGE, ONLY, RULE_FILE, lint, rule, small_machines};
use crate::repository::Repository;

#[test]
fn a_slip_is_one_error_with_advice_and_the_other_rules_run() {
    let sound = small_machines("severity = \"error\"").replace("acme", "slip");
    for (right, wrong, line, advice) in [
        ("rule", "rul", 1, "did you mean `rule`?"),
        ("\"slip\"", "\"acme\"", 9, "`acme` already"),
        ("\"slip\"", "\"terraform_format\"", 1, "already"),
        ("\"slip\"", "\"aws_instance_invalid_type\"", 1, "already"),
        ("match", "matches", 2, "did you mean `match`?"),
        ("resource.aws", "aws", 2, "did you mean `resource.aws_instance`?"),
        ("resource.", "resources.", 2, "did you mean `resource`?"),
        ("aws_instance", "aws_instance.web", 2, "one label"),
        ("condition", "conditon", 4, "did you mean `condition`?"),
        ("startswith", "startwith", 4, "did you mean `startswith`?"),
        (IS_SMALL, "referers(\"a\", \"b\")", 4, "did you mean `referrers`?"),
        (IS_SMALL, "referrers(\"resource.a\")", 4, "is called as in"),
        (IS_SMALL, "slef.a", 4, "did you mean `self`?"),
        (IS_SMALL, "block.adress", 4, "did you mean `address`?"),
        (IS_SMALL, "local.size", 4, "no `local.size`"),
        (IS_SMALL, "fileexists(\"a\")", 4, "cannot read files"),
        ("\"error\"", "\"eror\"", 7, "did you mean `error`?"),
        ("severity = \"error\"", "bad = [\"a = \\\"${var.a}\\\"\"]", 7, "write `$${`"),
        ("rule", "locals { a = local.a }\nrule", 1, "cycle"),
    ] {
        let rules = sound.replacen(right, wrong, 1) + &small_machines("");
        let run = lint(&rules, LARGE);
        run.assert_error(&format!("{RULE_FILE}:{line}"), advice);
        assert_eq!(run.findings_despite_errors(), ["main.tf:1 acme"], "{wrong}");
    }
}

#[test]
fn a_condition_that_fails_is_one_error_in_the_whole_run() {
    let rule = rule("resource.aws_instance", "self.instance_type > 2", "no", "");
    let repository =
        Repository::new(&[(RULE_FILE, &rule), ("a/main.tf", LARGE), ("b/main.tf", LARGE)]);
    let run = repository.lint(&[".", ONLY]);
    run.assert_error(&format!("{RULE_FILE}:4"), "aws_instance.web at a/main.tf:1");
}

#[test]
fn a_misspelt_argument_gets_a_note() {
    let run = lint(&small_machines("").replace("instance_type", "instance_typ"), LARGE);
    assert!(run.stderr.contains("did you mean `instance_type`?"), "{}", run.stderr);
}

#[test]
fn a_template_reads_no_file_either() {
    let rule = rule("resource.*", "false", "${templatestring(local.text, {})}", "")
        + "locals { text = \"$${file(\\\"notes.txt\\\")}\" }";
    let repository =
        Repository::new(&[(RULE_FILE, &rule), ("main.tf", LARGE), ("notes.txt", "walnut")]);
    assert_eq!(repository.lint(&[ONLY]).json()["issues"][0]["message"], "(unknown)");
}

#[test]
fn a_rule_that_reaches_a_limit_says_so() {
    let doubling = (0..40).map(|n| format!("l{} = \"${{local.l{n}}}${{local.l{n}}}\"\n", n + 1));
    let locals = format!("locals {{\nl0 = block.name\n{}}}\n", doubling.collect::<String>());
    let run = lint(&(rule("resource.*", "local.l40 == \"\"", "no", "") + &locals), LARGE);
    assert_eq!(run.findings(), [""; 0]);
    assert!(run.stderr.contains("acme reached a limit on work"), "{}", run.stderr);
}
