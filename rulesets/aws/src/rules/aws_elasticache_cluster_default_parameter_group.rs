use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_elasticache_cluster_default_parameter_group", Severity::Notice, check)
        .about(
            "Finds a built-in parameter group on `aws_elasticache_cluster`. Its settings cannot \
         be changed, and moving to another group later can need a restart.",
        )
        .on(&["resource.aws_elasticache_cluster"]);

fn check(ctx: &mut Context) {
    crate::parameter_group::check_default(ctx, "aws_elasticache_cluster");
}

#[test]
fn built_in_names_have_a_dot() {
    crate::test(&RULE).check(
        r#"
resource "aws_elasticache_cluster" "a" {
  parameter_group_name = "default.redis7"
#                        ^^^^^^^^^^^^^^^^
}
resource "aws_elasticache_cluster" "b" {
  parameter_group_name = "default-tuned"
}
"#,
    );
}
