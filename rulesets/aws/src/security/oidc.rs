//! Roles that any customer of a shared issuer of tokens can assume.

use common::security::SHARED_ISSUERS;
use rlint_sdk::Query;
use rlint_sdk::plan::{Data, Instance, Plan, Value};

use super::anonymous;
use crate::iam::{self, Statement, Test};

const PROVIDER: &str = "aws_iam_openid_connect_provider";
const ANY_OWNER: [&str; 3] = ["repo:*", "project_path:*", "organization:*"];

pub(super) fn check(plan: &mut Plan) {
    let queries = [Query::resource(PROVIDER), Query::data(PROVIDER)].map(|it| it.attribute("url"));
    let has_any = plan.types("resource").chain(plan.types("data")).any(|it| it == PROVIDER);
    let providers = if has_any { plan.instances(queries.into()) } else { Vec::new() };
    for used in iam::uses(plan).iter().filter(|it| it.kind == "trust") {
        let Some(policy) = used.policy().filter(|it| !anonymous::is_fenced(it)) else { continue };
        if let Some(issuer) = policy.statements().find_map(|it| open_issuer(it, &providers)) {
            let message = format!(
                "anyone with a token from {issuer} can assume this role; limit `{issuer}:sub` to your own projects"
            );
            anonymous::report(plan, used, &message);
        }
    }
}

fn open_issuer(statement: Statement, providers: &[Instance]) -> Option<&'static str> {
    let tests = statement.conditions().filter(|_| statement.text("Effect") == Some("Allow"))?;
    if tests.iter().flat_map(|test| test.values).any(|value| value.as_str().is_none()) {
        return None;
    }
    statement.get("Principal")?.get("Federated")?.items().iter().find_map(|principal| {
        let by_key =
            || Some(tests.iter().find(|it| !is_chosen_by_the_caller(it))?.key.rsplit_once(':')?.0);
        let named = issuer_of(principal, providers).or_else(by_key)?;
        let issuer = SHARED_ISSUERS.into_iter().find(|it| it.eq_ignore_ascii_case(named))?;
        tests.iter().all(|test| limits_nothing(test, issuer)).then_some(issuer)
    })
}

/// What the principal says of its issuer, shared or not.
fn issuer_of<'a>(principal: &'a Value, providers: &'a [Instance]) -> Option<&'a str> {
    let end = if let Data::Template(pieces) = &principal.data { pieces.last()? } else { principal };
    if let Some(text) = end.as_str() {
        return Some(text.split_once("oidc-provider/").map_or(text, |(_, issuer)| issuer));
    }
    let provider = providers
        .iter()
        .find(|it| end.origins.iter().any(|origin| origin.instance == it.address))?;
    Some(provider.body.text("url")?.trim_start_matches("https://").trim_end_matches('/'))
}

fn is_chosen_by_the_caller(test: &Test) -> bool {
    test.key.eq_ignore_ascii_case("sts:RoleSessionName")
}

fn limits_nothing(test: &Test, issuer: &str) -> bool {
    let is_claim = |claim| test.key.eq_ignore_ascii_case(&format!("{issuer}:{claim}"));
    let fits_anyone =
        |value: &str| value == "*" || ANY_OWNER.iter().any(|it| value.starts_with(it));
    let is_loose = test.operator.contains("StringLike")
        && test.values.iter().filter_map(Value::as_str).any(fits_anyone);
    is_claim("aud") || (is_claim("sub") && is_loose) || is_chosen_by_the_caller(test)
}
