//! Identity policies that allow everything.

use rlint_sdk::plan::{Data, Instance, Plan, Value};

use super::anonymous;
use crate::iam::{self, Policy, Statement};

const MANAGED: &str = "aws_iam_policy";

pub(super) fn check(plan: &mut Plan) {
    for used in iam::uses(plan).iter().filter(|it| it.kind == "identity") {
        if used.policy().is_some_and(allows_everything)
            && !(used.instance.type_name == MANAGED
                && may_be_a_boundary(plan, &used.instance.address))
        {
            let message = "this policy allows every action on every resource; list what is needed";
            anonymous::report(plan, used, message);
        }
    }
}

fn allows_everything(policy: &Policy) -> bool {
    let is_total = |statement: Statement| {
        let has = |key, wanted: &[&str]| {
            statement.all(key).iter().filter_map(Value::as_str).any(|it| wanted.contains(&it))
        };
        anonymous::is_unconditional_grant(statement)
            && has("Action", &["*", "*:*"])
            && has("Resource", &["*"])
    };
    policy.statements().any(is_total) && !policy.statements().any(Statement::may_deny)
}

struct Identities(Vec<Instance>);

/// A boundary grants nothing by itself.
fn may_be_a_boundary(plan: &mut Plan, address: &str) -> bool {
    let all = plan.shared(|plan| {
        let types = [MANAGED, "aws_iam_role", "aws_iam_user"];
        Identities(common::resources(plan, &types, ["name", "permissions_boundary"]))
    });
    let name = all.0.iter().find(|it| it.address == address).and_then(|it| it.body.text("name"));
    let is_this = |arn: &Value| {
        let end =
            if let Data::Template(pieces) = &arn.data { pieces.last().unwrap_or(arn) } else { arn };
        end.origins.iter().any(|origin| origin.instance == address)
            || (name.is_some() && end.as_str().and_then(|text| text.rsplit('/').next()) == name)
    };
    let mut boundaries = all.0.iter().filter_map(|it| it.body.argument("permissions_boundary"));
    boundaries.any(|it| is_this(&it.value)) || plan.surroundings().may_refer_to(address)
}
