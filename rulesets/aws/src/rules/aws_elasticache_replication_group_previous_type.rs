use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_elasticache_replication_group_previous_type", Severity::Warning, check)
        .about(
            "Finds node types of a previous generation on `aws_elasticache_replication_group`, \
         which cost more for the same work.",
        )
        .on(&["resource.aws_elasticache_replication_group"]);

fn check(ctx: &mut Context) {
    crate::generation::check_cache_nodes(ctx, "aws_elasticache_replication_group");
}

#[test]
fn the_family_decides() {
    crate::test(&RULE).check(
        r#"
resource "aws_elasticache_replication_group" "a" {
  node_type = "cache.t1.micro"
#             ^^^^^^^^^^^^^^^^
}
resource "aws_elasticache_replication_group" "b" {
  node_type = "cache.t4g.micro"
}
resource "aws_elasticache_replication_group" "c" {
  node_type = "cache.t1"
}
"#,
    );
}
