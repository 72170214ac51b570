use rlint_sdk::plan::Plan;
use rlint_sdk::{Rule, Severity};

use crate::iam::grammar::{Grammar, least_length};
use crate::iam::{self, Reading, Use};
use crate::rules::{GROUP_POLICY_TOO_LONG, POLICY_TOO_LONG, SID_INVALID_CHARACTERS};

pub(super) const RULE: Rule = common::apply::rule("aws_invalid_policy", Severity::Error, super::ON_POLICIES, check).about(
    "Finds a policy that AWS refuses.

A policy is read as JSON text, `jsonencode`, a file, a template or an `aws_iam_policy_document`. The rule \
finds bad JSON; an unknown or missing element; a bad effect, version, action, ARN, principal or condition \
operator; a repeated `Sid`; a `Principal` in an identity policy; a `Resource` in a trust policy; and a \
policy that is too long, not counting white space. Unknown parts are taken to be right, and the known \
parts around them are checked. A policy gets one finding, about its first fault.",
);

fn check(plan: &mut Plan) {
    for used in iam::uses(plan).iter() {
        if let Some(fault) = fault(plan, used) {
            let causes = used.policy().into_iter().flat_map(|policy| &policy.causes);
            plan.report(used.place, fault).causes(causes.copied());
        }
    }
}

fn fault(plan: &Plan, used: &Use) -> Option<String> {
    let policy = match &used.reading {
        Reading::Read(policy) => policy,
        Reading::NotJson(reason) => return Some(format!("this policy is not JSON: {reason}")),
        Reading::Unknown => return None,
    };
    // The rules from tflint read these, but only as text that is wholly known.
    let is_text_of = |type_name| used.is_text && used.instance.type_name == type_name;
    let mut grammar = Grammar::of(used.kind);
    grammar.has_plain_ids &= !(is_text_of("aws_iam_policy") && plan.runs(&SID_INVALID_CHARACTERS));
    if let Err(fault) = grammar.check(policy) {
        return Some(fault);
    }
    let is_left_to_another = (is_text_of("aws_iam_policy") && plan.is_named(&POLICY_TOO_LONG))
        || (is_text_of("aws_iam_group_policy") && plan.is_named(&GROUP_POLICY_TOO_LONG));
    let (length, limit) = (least_length(&policy.tree), used.limit?);
    (length > limit && !is_left_to_another).then(|| {
        format!("this policy has at least {length} characters without white space, and AWS allows {limit}; split it")
    })
}
