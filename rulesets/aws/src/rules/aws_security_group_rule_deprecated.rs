use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_security_group_rule_deprecated", Severity::Warning, check)
        .about(
            "Finds each `aws_security_group_rule`. It cannot track rules by ID, so its successors \
         manage them more reliably.",
        )
        .on(&["resource.aws_security_group_rule"])
        .off_by_default();

fn check(ctx: &mut Context) {
    for resource in ctx.blocks(Query::resource("aws_security_group_rule")) {
        ctx.report(
            resource.header,
            "use `aws_vpc_security_group_ingress_rule` or `aws_vpc_security_group_egress_rule` \
             instead",
        );
    }
}

#[test]
fn each_resource_that_exists() {
    crate::test(&RULE).check(
        r#"
resource "aws_security_group_rule" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_security_group_rule" "b" { count = 0 }
"#,
    );
}
