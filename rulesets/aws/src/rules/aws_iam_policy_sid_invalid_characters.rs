use rlint_sdk::{Context, Query, Rule, Severity};
use serde_json::Value as Json;

pub(super) const RULE: Rule =
    Rule::new("aws_iam_policy_sid_invalid_characters", Severity::Error, check)
        .about("Finds statement IDs with more than ASCII letters and digits, which IAM refuses.")
        .on(&["resource.aws_iam_policy"])
        .reads_one_value();

fn check(ctx: &mut Context) {
    for resource in ctx.blocks(Query::resource("aws_iam_policy").attribute("policy")) {
        let Some(policy) = resource.attribute("policy") else {
            continue;
        };
        let Some(Ok(document)) = policy.value.as_str().map(serde_json::from_str::<Json>) else {
            continue;
        };
        let statements = match &document["Statement"] {
            Json::Array(statements) => statements,
            statement => std::slice::from_ref(statement),
        };
        for sid in statements.iter().filter_map(|statement| statement["Sid"].as_str()) {
            if !sid.chars().all(|c| c.is_ascii_alphanumeric()) {
                ctx.report(
                    policy.value_range,
                    format!("the Sid {sid:?} may hold only ASCII letters and digits"),
                );
            }
        }
    }
}

#[test]
fn a_list_or_one_statement() {
    crate::test(&RULE)
        .check(
            r#"
resource "aws_iam_policy" "a" {
  policy = jsonencode({ Statement = [{ Sid = "Ok1" }, { Sid = "Café" }] })
#          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
resource "aws_iam_policy" "b" {
  policy = jsonencode({ Statement = { Sid = "a.b" } })
#          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
"#,
        )
        .says("Café");
}

#[test]
fn other_text_is_skipped() {
    crate::test(&RULE).check(
        r#"
resource "aws_iam_policy" "a" {
  policy = "{"
}
resource "aws_iam_policy" "b" {
  policy = "[]"
}
resource "aws_iam_policy" "c" {
  policy = jsonencode({ Statement = [{ Sid = "" }, 1] })
}
"#,
    );
}
