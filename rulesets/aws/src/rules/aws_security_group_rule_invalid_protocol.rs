use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_security_group_rule_invalid_protocol", Severity::Error, check)
        .about(
            "Finds protocols in `aws_security_group_rule` that are neither a number nor a name \
         that EC2 knows. \
         The names are `all`, `tcp`, `udp`, `icmp` and `icmpv6`, in any letter case.",
        )
        .on(&["resource.aws_security_group_rule"])
        .reads_one_value();

fn check(ctx: &mut Context) {
    common::check_values(ctx, "aws_security_group_rule", "protocol", crate::protocol::problem);
}

#[test]
fn numbers_and_names_in_any_case() {
    crate::test(&RULE)
        .check(
            r#"
resource "aws_security_group_rule" "a" {
  protocol = "tpc"
#            ^^^^^
}
resource "aws_security_group_rule" "b" {
  protocol = 1.5
#            ^^^
}
resource "aws_security_group_rule" "c" {
  protocol = "Udp"
}
resource "aws_security_group_rule" "d" {
  protocol = "47"
}
"#,
        )
        .says(r#"did you mean "tcp""#);
}
