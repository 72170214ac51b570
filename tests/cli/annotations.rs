//! Ignore comments.

use crate::repository::{ONLY_TYPED, Repository, Run};

fn lint(name: &str, text: &str) -> Run {
    Repository::new(&[(name, text)]).lint(&[ONLY_TYPED])
}

#[test]
fn a_comment_covers_its_line_and_the_next() {
    let text = "variable \"a\" {}\nvariable \"b\" {} # tflint-ignore: all\nvariable \"c\" {}\nvariable \"d\" {}";
    assert_eq!(lint("main.tf", text).places(), ["main.tf:1", "main.tf:4"]);
}

#[test]
fn only_an_exact_name_in_the_list_counts() {
    for (comment, is_ignored) in [
        ("// tflint-ignore: other, terraform_typed_variables", true),
        ("/* tflint-ignore: terraform_typed_variables*/", true),
        ("# old; tflint-ignore: terraform_typed_variables # why\r", true),
        ("# tflint-ignore: terraform_typed_variables\r", true),
        ("# tflint-ignore: terraform_typed_variables why", false),
        ("# tflint-ignore:all", false),
        ("# tflint-ignore: terraform_typed", false),
    ] {
        let run = lint("main.tf", &format!("{comment}\nvariable \"a\" {{}}\n"));
        assert_eq!(run.places().is_empty(), is_ignored, "{comment}");
    }
}

#[test]
fn the_file_form_must_open_the_file() {
    let body = "# tflint-ignore-file: all\n\n\nvariable \"a\" {}\n";
    assert!(lint("main.tf", &format!("\u{feff}{body}")).places().is_empty());
    lint("main.tf", &format!("\n{body}")).assert_error("main.tf:2", "start of the file");
}

#[test]
fn json_has_only_the_file_form() {
    let json = |comment| {
        lint("a.tf.json", &format!(r#"{{"//": "{comment}", "variable": {{"a": {{}}}}}}"#))
    };
    assert!(json(r"tflint-ignore-file: all\nGenerated.").places().is_empty());
    assert_eq!(json("tflint-ignore: all").places(), ["a.tf.json:1"]);
    json("Generated. tflint-ignore-file: all").assert_error("a.tf.json:1", "start of the string");
}

#[test]
fn a_rule_can_refuse_to_be_ignored() {
    let repository = Repository::new(&[
        ("main.tf", "variable \"a\" {} # tflint-ignore: all\n"),
        (
            ".tflint.hcl",
            "rule \"terraform_typed_variables\" {\n enabled = true\n ignorable = false\n}",
        ),
    ]);
    assert_eq!(repository.lint(&[]).findings().iter().filter(|it| it.contains("typed")).count(), 1);
}
