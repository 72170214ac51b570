use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_iam_policy_too_long_policy", Severity::Error, check)
    .about(
        "Finds an `aws_iam_policy` over the 6,144 characters that IAM allows, not counting \
         whitespace.",
    )
    .on(&["resource.aws_iam_policy"]);

fn check(ctx: &mut Context) {
    crate::policy::check_length(ctx, "aws_iam_policy", 6144);
}

#[test]
fn the_limit_is_inclusive_and_skips_whitespace() {
    crate::test(&RULE)
        .check(
            r#"
resource "aws_iam_policy" "a" {
  policy = format("%06145d", 1)
#          ^^^^^^^^^^^^^^^^^^^^
}
resource "aws_iam_policy" "b" {
  policy = format(" %06144d\n", 1)
}
resource "aws_iam_policy" "characters" {
  policy = format("é%06143d", 1)
}
"#,
        )
        .says("6145");
}
