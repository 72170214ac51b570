use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_iam_policy_gov_friendly_arns", Severity::Warning, check)
        .about(
            "Finds, in `aws_iam_policy`, ARNs that name the `aws` partition, which do not work in \
         GovCloud or China.",
        )
        .on(&["resource.aws_iam_policy"])
        .off_by_default();

fn check(ctx: &mut Context) {
    common::check_values(ctx, "aws_iam_policy", "policy", crate::policy::fixed_partition);
}

#[test]
fn only_the_commercial_partition() {
    crate::test(&RULE).check(
        r#"
resource "aws_iam_policy" "a" {
  policy = jsonencode(["arn:aws:s3:::logs"])
#          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
}
resource "aws_iam_policy" "b" {
  policy = jsonencode(["arn:aws-cn:s3:::logs"])
}
"#,
    );
}
