//! Load balancers on the internet that serve plain HTTP.

use common::condition::{Condition, is_one_of};
use common::security::target::Candidates;
use rlint_sdk::plan::{Block, Plan};

const MESSAGE: &str =
    "this public load balancer serves plain HTTP; listen for HTTPS, and redirect HTTP to it";
const IS_PUBLIC: &str = "internal?=false";

pub(super) fn check(plan: &mut Plan) {
    check_listeners(plan);
    let is_public = Condition::parse(IS_PUBLIC);
    for classic in common::resources(plan, &["aws_elb"], ["internal", "listener.lb_protocol"]) {
        let protocols = classic.body.arguments_at("listener.lb_protocol");
        if let Some(plain) = protocols.iter().find(|it| is_one_of(&it.value, "http") == Some(true))
            && is_never(&classic.body, "listener.lb_protocol", "https|ssl")
            && let Some(evidence) = is_public.evidence(&classic.body, &classic.body)
        {
            plan.report(plain.place, MESSAGE).causes(evidence.read);
        }
    }
}

fn check_listeners(plan: &mut Plan) {
    let paths = ["protocol", "load_balancer_arn", "default_action.type"];
    let listeners = common::resources(plan, &["aws_lb_listener", "aws_alb_listener"], paths);
    if listeners.is_empty() {
        return;
    }
    let balancers = common::resources(plan, &["aws_lb", "aws_alb"], ["internal"]);
    let rules = ["aws_lb_listener_rule", "aws_alb_listener_rule"];
    let mut rules = common::resources(plan, &rules, ["listener_arn", "action.type"]);
    let (is_public, forwards) =
        (Condition::parse(IS_PUBLIC), Condition::parse("action.type=forward"));
    rules.retain(|rule| !rule.may_be_absent && forwards.holds(&rule.body));
    // Both are referred to by ARN, and never by a name.
    let [of_listeners, of_balancers] =
        [&listeners, &balancers].map(|instances| Candidates { instances, name: "" });
    let with_rules = Vec::from_iter(
        rules
            .iter()
            .map(|it| of_listeners.referred_to_by(it.body.argument("listener_arn")).address),
    );
    for listener in &listeners {
        let Some(protocol) = listener.body.argument("protocol") else { continue };
        let address =
            of_balancers.referred_to_by(listener.body.argument("load_balancer_arn")).address;
        if is_one_of(&protocol.value, "HTTP") == Some(true)
            && let Some(balancer) = balancers.iter().find(|it| Some(&*it.address) == address)
            && let Some(evidence) = is_public.evidence(&balancer.body, &balancer.body)
            && (is_never(&listener.body, "default_action.type", "redirect|fixed-response")
                || with_rules.contains(&Some(&listener.address)))
        {
            plan.report(protocol.place, MESSAGE)
                .causes(evidence.read)
                .causes(listener.body.places());
        }
    }
}

/// Whether no nested block can have one of `values` at `path`.
fn is_never(block: &Block, path: &str, values: &str) -> bool {
    !block.may_have_more(path)
        && block.arguments_at(path).iter().all(|it| is_one_of(&it.value, values) == Some(false))
}
