use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_security_group_inline_rules", Severity::Warning, check)
        .about(
            "Finds `ingress` and `egress` blocks in a security group. They undo rules that \
         separate resources add to it.",
        )
        .on(&["resource.aws_security_group"])
        .off_by_default();

fn check(ctx: &mut Context) {
    for group in ctx.blocks(Query::resource("aws_security_group").block("ingress").block("egress"))
    {
        for block in &group.blocks {
            let direction = &block.keyword;
            ctx.report(
                block.header,
                format!("move this rule to an `aws_vpc_security_group_{direction}_rule`"),
            );
        }
    }
}

#[test]
fn each_block() {
    crate::test(&RULE)
        .check(
            r#"
resource "aws_security_group" "a" {
  ingress {}
# ^^^^^^^
  egress {}
# ^^^^^^
  timeouts {}
}
"#,
        )
        .says("aws_vpc_security_group_egress_rule");
}
