use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_iam_policy_attachment_exclusive_attachment", Severity::Warning, check)
        .about(
            "Finds each `aws_iam_policy_attachment`. It detaches its policy from every user, role \
         and group in the account that it does not list.",
        )
        .on(&["resource.aws_iam_policy_attachment"])
        .off_by_default();

fn check(ctx: &mut Context) {
    for resource in ctx.blocks(Query::resource("aws_iam_policy_attachment")) {
        ctx.report(
            resource.header,
            "this detaches the policy from everything it does not list; use \
             `aws_iam_role_policy_attachment`, or its twin for users or groups",
        );
    }
}

#[test]
fn each_resource_that_exists() {
    crate::test(&RULE).check(
        r#"
resource "aws_iam_policy_attachment" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_iam_policy_attachment" "b" { count = 0 }
"#,
    );
}
