use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_iam_group_policy_too_long", Severity::Error, check)
    .about(
        "Finds an `aws_iam_group_policy` over the 5,120 characters that IAM allows, not \
         counting whitespace.",
    )
    .on(&["resource.aws_iam_group_policy"]);

fn check(ctx: &mut Context) {
    crate::policy::check_length(ctx, "aws_iam_group_policy", 5120);
}

#[test]
fn the_limit_is_inclusive_and_skips_whitespace() {
    crate::test(&RULE)
        .check(
            r#"
resource "aws_iam_group_policy" "a" {
  policy = format("%05121d", 1)
#          ^^^^^^^^^^^^^^^^^^^^
}
resource "aws_iam_group_policy" "b" {
  policy = format(" %05120d\n", 1)
}
"#,
        )
        .says("5121");
}
