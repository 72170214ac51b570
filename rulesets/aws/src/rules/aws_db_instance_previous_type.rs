use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_db_instance_previous_type", Severity::Warning, check)
    .about(
        "Finds database instance classes of a previous generation, which cost more for the \
         same work.",
    )
    .on(&["resource.aws_db_instance"]);

const PREVIOUS_FAMILIES: [&str; 8] = ["m1", "m2", "m3", "m4", "r3", "r4", "t1", "t2"];

fn check(ctx: &mut Context) {
    common::check_values(ctx, "aws_db_instance", "instance_class", |class| {
        let (family, _) = class.strip_prefix("db.")?.split_once('.')?;
        PREVIOUS_FAMILIES.contains(&family).then(|| crate::generation::message(class))
    });
}

#[test]
fn the_family_decides() {
    crate::test(&RULE).check(
        r#"
resource "aws_db_instance" "a" {
  instance_class = "db.t2.small"
#                  ^^^^^^^^^^^^^
}
resource "aws_db_instance" "b" {
  instance_class = "db.t3.small"
}
resource "aws_db_instance" "c" {
  instance_class = "t2.small"
}
"#,
    );
}
