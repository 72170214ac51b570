use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_db_instance_default_parameter_group", Severity::Notice, check)
        .about(
            "Finds a built-in parameter group on `aws_db_instance`. Its settings cannot be \
         changed, and moving to another group later can need a restart.",
        )
        .on(&["resource.aws_db_instance"]);

fn check(ctx: &mut Context) {
    crate::parameter_group::check_default(ctx, "aws_db_instance");
}

#[test]
fn built_in_names_have_a_dot() {
    crate::test(&RULE).check(
        r#"
resource "aws_db_instance" "a" {
  parameter_group_name = "default.mysql8.0"
#                        ^^^^^^^^^^^^^^^^^^
}
resource "aws_db_instance" "b" {
  parameter_group_name = "default-tuned"
}
"#,
    );
}
