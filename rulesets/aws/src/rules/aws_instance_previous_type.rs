use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_instance_previous_type", Severity::Warning, check)
    .about(
        "Finds EC2 instance types of a previous generation, which cost more for the same \
         work.",
    )
    .on(&["resource.aws_instance"]);

const PREVIOUS_FAMILIES: [&str; 15] =
    ["c1", "c2", "c3", "cc2", "cg1", "cr1", "g2", "hi1", "hs1", "i2", "m1", "m2", "m3", "r3", "t1"];

fn check(ctx: &mut Context) {
    common::check_values(ctx, "aws_instance", "instance_type", |instance_type| {
        let family = instance_type.split('.').next()?;
        PREVIOUS_FAMILIES.contains(&family).then(|| crate::generation::message(instance_type))
    });
}

#[test]
fn the_family_is_compared_whole() {
    crate::test(&RULE)
        .check(
            r#"
resource "aws_instance" "a" {
  instance_type = "m1.small"
#                 ^^^^^^^^^^
}
resource "aws_instance" "b" {
  instance_type = "m1x.small"
}
resource "aws_instance" "c" {
  instance_type = "m7i.large"
}
"#,
        )
        .says("m1.small");
}
