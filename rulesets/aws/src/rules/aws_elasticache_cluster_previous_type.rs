use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_elasticache_cluster_previous_type", Severity::Warning, check)
        .about(
            "Finds node types of a previous generation on `aws_elasticache_cluster`, which cost \
         more for the same work.",
        )
        .on(&["resource.aws_elasticache_cluster"]);

fn check(ctx: &mut Context) {
    crate::generation::check_cache_nodes(ctx, "aws_elasticache_cluster");
}

#[test]
fn the_family_decides() {
    crate::test(&RULE).check(
        r#"
resource "aws_elasticache_cluster" "a" {
  node_type = "cache.t1.micro"
#             ^^^^^^^^^^^^^^^^
}
resource "aws_elasticache_cluster" "b" {
  node_type = "cache.t4g.micro"
}
resource "aws_elasticache_cluster" "c" {
  node_type = "cache.t1"
}
"#,
    );
}
