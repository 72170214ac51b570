use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_iam_role_deprecated_policy_attributes", Severity::Warning, check)
        .about(
            "Finds `managed_policy_arns` and `inline_policy` in a role. Both are deprecated, and \
         undo what separate policy resources do.",
        )
        .on(&["resource.aws_iam_role"])
        .off_by_default();

fn check(ctx: &mut Context) {
    let query =
        Query::resource("aws_iam_role").attribute("managed_policy_arns").block("inline_policy");
    for role in ctx.blocks(query) {
        if let Some(arns) = role.attribute("managed_policy_arns")
            && !arns.value.is_null()
        {
            ctx.report(
                arns.range(),
                "`managed_policy_arns` is deprecated; use `aws_iam_role_policy_attachment`",
            );
        }
        for policy in role.blocks_at("inline_policy") {
            ctx.report(policy.header, "`inline_policy` is deprecated; use `aws_iam_role_policy`");
        }
    }
}

#[test]
fn the_argument_and_each_block() {
    crate::test(&RULE).check(
        r#"
resource "aws_iam_role" "a" {
  managed_policy_arns = ["x"]
# ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  inline_policy {}
# ^^^^^^^^^^^^^
  inline_policy {}
# ^^^^^^^^^^^^^
}
resource "aws_iam_role" "b" {
  managed_policy_arns = null
}
"#,
    );
}
