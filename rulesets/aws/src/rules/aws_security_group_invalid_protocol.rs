use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_security_group_invalid_protocol", Severity::Error, check)
        .about(
            "Finds protocols in a security group's own rules that are neither a number nor a name \
         that EC2 knows. \
         The names are `all`, `tcp`, `udp`, `icmp` and `icmpv6`, in any letter case.",
        )
        .on(&["resource.aws_security_group"])
        .reads_one_value();

fn check(ctx: &mut Context) {
    for path in ["ingress.protocol", "egress.protocol"] {
        common::check_values(ctx, "aws_security_group", path, crate::protocol::problem);
    }
}

#[test]
fn both_directions() {
    crate::test(&RULE).check(
        r#"
resource "aws_security_group" "a" {
  ingress { protocol = "http" }
#                      ^^^^^^
  egress { protocol = "any" }
#                     ^^^^^
  egress { protocol = -1 }
}
"#,
    );
}
