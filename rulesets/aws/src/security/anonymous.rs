//! Policies with a statement that allows anyone.

use common::condition::{Condition, is_empty};
use common::security::target::Candidates;
use rlint_sdk::plan::{Plan, Value};

use crate::iam::{self, Policy, Statement, Use};

const QUEUES: [&str; 4] =
    ["aws_sqs_queue", "aws_sqs_queue_policy", "aws_sns_topic", "aws_sns_topic_policy"];
const OTHERS: [&str; 9] = [
    "aws_ecr_repository_policy",
    "aws_ecr_registry_policy",
    "aws_secretsmanager_secret",
    "aws_secretsmanager_secret_policy",
    "aws_backup_vault_policy",
    "aws_glacier_vault",
    "aws_cloudwatch_event_bus_policy",
    "aws_dynamodb_resource_policy",
    "aws_kinesis_resource_policy",
];
const DOMAINS: [&str; 2] = ["aws_opensearch_domain", "aws_elasticsearch_domain"];
const DOMAIN_POLICIES: [&str; 2] =
    ["aws_opensearch_domain_policy", "aws_elasticsearch_domain_policy"];

pub(super) fn queues(plan: &mut Plan) {
    check(plan, "use this queue or topic", |_, used| QUEUES.contains(&&*used.instance.type_name));
}

pub(super) fn keys(plan: &mut Plan) {
    check(plan, "use this key", |_, used| used.kind == "key");
}

pub(super) fn other_resources(plan: &mut Plan) {
    check(plan, "use this resource", |_, used| OTHERS.contains(&&*used.instance.type_name));
}

pub(super) fn roles(plan: &mut Plan) {
    check(plan, "assume this role", |_, used| used.kind == "trust");
}

pub(super) fn search_domains(plan: &mut Plan) {
    let is_public = Condition::parse("!vpc_options & advanced_security_options.enabled?=false");
    let paths = is_public.paths("");
    let paths = || paths.iter().map(String::as_str).chain(["domain_name"]);
    let domains = common::resources(plan, &DOMAINS, paths());
    let policies = common::resources(plan, &DOMAIN_POLICIES, paths());
    let candidates = Candidates { instances: &domains, name: "domain_name" };
    check(plan, "use this domain", |_, used| {
        let separate = policies.iter().find(|it| it.address == used.instance.address);
        let target = separate.map(|it| candidates.referred_to_by(it.body.argument("domain_name")));
        let mut own = domains.iter().filter(|domain| match target {
            Some(target) => candidates.itself(domain).is(target),
            None => domain.address == used.instance.address,
        });
        own.any(|domain| is_public.holds(&domain.body))
    });
}

/// `is_exposed` is asked only about a policy that has such a statement.
pub(super) fn check(plan: &mut Plan, deed: &str, is_exposed: impl Fn(&mut Plan, &Use) -> bool) {
    for used in iam::uses(plan).iter() {
        if used.policy().is_some_and(|it| statements(it).next().is_some()) && is_exposed(plan, used)
        {
            let message =
                format!("this policy lets anyone {deed}; name the principals, or add a condition");
            report(plan, used, &message);
        }
    }
}

pub(super) fn report(plan: &mut Plan, used: &Use, message: &str) {
    let Some(Policy { documents, causes, .. }) = used.policy() else { return };
    plan.report(used.place, message)
        .causes(causes.iter().copied())
        .made_of(documents.iter().copied());
}

/// Those that allow anyone without a condition, unless a denial may fence them in.
pub(super) fn statements(policy: &Policy) -> impl Iterator<Item = Statement<'_>> {
    let is_star = |value: &Value| value.as_str() == Some("*");
    let is_anonymous = move |statement: &Statement| {
        let Some(principal) = statement.get("Principal") else { return false };
        let names =
            ["AWS", "*"].into_iter().filter_map(|key| principal.get(key)).flat_map(Value::items);
        is_unconditional_grant(*statement) && names.chain(principal.items()).any(is_star)
    };
    let is_fenced = is_fenced(policy);
    policy.statements().filter(move |statement| !is_fenced && is_anonymous(statement))
}

pub(super) fn is_unconditional_grant(statement: Statement) -> bool {
    statement.text("Effect") == Some("Allow") && statement.get("Condition").is_none_or(is_empty)
}

/// Whether a statement may deny all but some principals, networks or the like.
pub(super) fn is_fenced(policy: &Policy) -> bool {
    policy.statements().filter(|it| it.may_deny()).any(|denial| {
        let is_about_tls = |key: &str| key.eq_ignore_ascii_case("aws:SecureTransport");
        denial.get("NotPrincipal").is_some()
            || denial.conditions().is_none_or(|all| !all.iter().all(|it| is_about_tls(it.key)))
    })
}
