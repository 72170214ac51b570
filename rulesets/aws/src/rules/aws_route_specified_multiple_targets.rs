use rlint_sdk::{Attribute, Context, Rule, Severity};

pub const RULE: Rule = Rule::new(
    "aws_route_specified_multiple_targets",
    Severity::Error,
    check,
)
.about("Finds routes with more than one target.")
.on(&["resource.aws_route"]);

fn check(ctx: &mut Context) {
    for route in crate::route::with_targets(ctx) {
        let is_set = |target: &&Attribute| target.value.as_str().is_some_and(|id| !id.is_empty());
        let targets: Vec<_> = route
            .attributes
            .iter()
            .filter(is_set)
            .map(|target| target.name.as_str())
            .collect();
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
  nat_gateway_id = "nat-1"
}
resource "aws_route" "one" {
  gateway_id         = "igw-1"
  nat_gateway_id     = var.unknown
  vpc_endpoint_id    = null
  transit_gateway_id = ""
}
"#,
        )
        .says("nat_gateway_id");
}
