use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_route_specified_multiple_targets", Severity::Error, check)
        .about("Finds routes with more than one target.")
        .on(&["resource.aws_route"]);

fn check(ctx: &mut Context) {
    for route in crate::route::with_targets(ctx) {
        // The provider counts "" too.
        let set = route.attributes.iter().filter(|target| target.value.as_str().is_some());
        let targets = Vec::from_iter(set.map(|target| target.name.as_str()));
        if targets.len() > 1 {
            let targets = targets.join("`, `");
            ctx.report(
                route.header,
                format!("a route has one target; keep only one of `{targets}`"),
            );
        }
    }
}

#[test]
fn only_known_targets_count() {
    crate::test(&RULE)
        .check(
            r#"
variable "unknown" {}
resource "aws_route" "two" {
#^^^^^^^^^^^^^^^^^^^^^^^^^
  gateway_id     = "igw-1"
  nat_gateway_id = ""
}
resource "aws_route" "one" {
  gateway_id      = "igw-1"
  nat_gateway_id  = var.unknown
  vpc_endpoint_id = null
}
"#,
        )
        .says("nat_gateway_id");
}
