use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_route_not_specified_target", Severity::Error, check)
    .about("Finds routes without a target.")
    .on(&["resource.aws_route"])
    .finds_omissions();

fn check(ctx: &mut Context) {
    for route in crate::route::with_targets(ctx) {
        if route.attributes.iter().all(|target| target.value.is_null()) {
            ctx.report(
                route.header,
                "this route has no target; set one, such as `gateway_id` or `nat_gateway_id`",
            );
        }
    }
}

#[test]
fn null_is_no_target_and_unknown_may_be_one() {
    crate::test(&RULE).check(
        r#"
variable "unknown" {}
resource "aws_route" "a" { nat_gateway_id = null }
#^^^^^^^^^^^^^^^^^^^^^^^
resource "aws_route" "b" { nat_gateway_id = var.unknown }
"#,
    );
}
