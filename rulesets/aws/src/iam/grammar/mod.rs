//! What makes AWS refuse a policy, after its "Grammar of the IAM JSON policy language" as cfn-lint's
//! schemas have it. An unknown part is taken to be right.

mod elements;

use std::collections::BTreeSet;

use rlint_sdk::plan::{Data, Value};
use rlint_sdk::values::nearest;

use super::{Policy, Statement};

const VERSIONS: [&str; 2] = ["2012-10-17", "2008-10-17"];
const ELEMENTS: [&str; 9] = [
    "Sid",
    "Effect",
    "Principal",
    "NotPrincipal",
    "Action",
    "NotAction",
    "Resource",
    "NotResource",
    "Condition",
];

type Verdict = Result<(), String>;

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Required,
    Allowed,
    Refused,
}

/// What differs between the kinds of policy.
#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    name: &'static str,
    principal: Need,
    resource: Need,
    /// Whether the service is known to refuse a resource that is no ARN, and an empty policy.
    is_exact: bool,
    has_unique_ids: bool,
    /// Whether a `Sid` may have only letters and digits.
    pub has_plain_ids: bool,
}

impl Grammar {
    /// `kind` is as in `lists/policies.tsv`.
    pub(crate) fn of(kind: &str) -> Self {
        use Need::{Allowed, Refused, Required};
        let (name, principal, resource, is_exact, has_unique_ids, has_plain_ids) = match kind {
            "identity" => ("an identity policy", Refused, Required, true, true, true),
            "trust" => ("a trust policy", Required, Refused, true, true, true),
            "bucket" => ("a bucket policy", Required, Required, true, true, false),
            "key" => ("a key policy", Required, Allowed, false, false, false),
            "topic" => ("a resource policy", Allowed, Allowed, false, true, false),
            _ => ("a resource policy", Allowed, Allowed, false, false, false),
        };
        Self { name, principal, resource, is_exact, has_unique_ids, has_plain_ids }
    }

    /// The first thing that is wrong with `policy`.
    pub(crate) fn check(self, policy: &Policy) -> Verdict {
        let tree = &policy.tree;
        if tree.as_map().is_none() {
            return refuse_if(tree.is_known(), || {
                "a policy is a JSON object with a `Statement`".into()
            });
        }
        check_keys(tree, &["Version", "Id", "Statement"], "a policy")?;
        if let Some(version) = tree.get("Version").and_then(Value::as_str) {
            refuse_if(!VERSIONS.contains(&version), || {
                format!("{version:?} is no version of the policy language; use {:?}", VERSIONS[0])
            })?;
        }
        refuse_if(self.is_exact && policy.statements().next().is_none(), || {
            "this policy has no statement".into()
        })?;
        let mut ids = BTreeSet::new();
        for (index, statement) in policy.statements().enumerate() {
            let id = statement.text("Sid").filter(|id| !id.is_empty());
            let name = || id.map_or_else(|| (index + 1).to_string(), |id| format!("{id:?}"));
            let is_repeated = self.has_unique_ids && id.is_some_and(|id| !ids.insert(id));
            refuse_if(is_repeated, || format!("two statements have the `Sid` {}", name()))?;
            self.check_statement(statement)
                .map_err(|fault| format!("in statement {}, {fault}", name()))?;
        }
        Ok(())
    }

    fn check_statement(self, statement: Statement) -> Verdict {
        if statement.0.as_map().is_none() {
            let is_wrong = statement.0.is_known() && !statement.0.is_null();
            return refuse_if(is_wrong, || "there must be a JSON object".into());
        }
        check_keys(statement.0, &ELEMENTS, "a statement")?;
        let is_plain = |id: &str| id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        refuse_if(
            self.has_plain_ids && statement.text("Sid").is_some_and(|id| !is_plain(id)),
            || "the `Sid` may hold only ASCII letters and digits".into(),
        )?;
        refuse_if(statement.get("Effect").is_none(), || "`Effect` is missing".into())?;
        if let Some(effect) = statement.text("Effect") {
            refuse_if(!matches!(effect, "Allow" | "Deny"), || {
                format!("the effect must be \"Allow\" or \"Deny\", not {effect:?}")
            })?;
        }
        self.check_pair(statement, ["Action", "NotAction"], Need::Required)?;
        self.check_pair(statement, ["Principal", "NotPrincipal"], self.principal)?;
        self.check_pair(statement, ["Resource", "NotResource"], self.resource)?;
        let both =
            |[own, negated]: [&str; 2]| statement.all(own).iter().chain(statement.all(negated));
        both(["Action", "NotAction"]).try_for_each(elements::check_action)?;
        if self.is_exact {
            both(["Resource", "NotResource"]).try_for_each(elements::check_resource)?;
        }
        let principals = ["Principal", "NotPrincipal"].into_iter();
        principals.filter_map(|key| statement.get(key)).try_for_each(elements::check_principal)?;
        statement.get("Condition").map_or(Ok(()), elements::check_condition)
    }

    /// An element and its negation, of which a statement has at most one.
    fn check_pair(self, statement: Statement, keys: [&str; 2], need: Need) -> Verdict {
        let is_certain = |key: &&str| statement.all(key).iter().any(|it| !it.may_be_null());
        let may_be_there = keys.iter().any(|key| !statement.all(key).is_empty());
        match (Vec::from_iter(keys.into_iter().filter(is_certain)).as_slice(), need) {
            ([key, ..], Need::Refused) => Err(format!("{} takes no `{key}`", self.name)),
            ([own, negated], _) => Err(format!("`{own}` and `{negated}` exclude each other")),
            (_, Need::Required) if !may_be_there => {
                Err(format!("{} needs `{}`", self.name, keys[0]))
            }
            _ => Ok(()),
        }
    }
}

fn refuse_if(is_wrong: bool, message: impl FnOnce() -> String) -> Verdict {
    if is_wrong { Err(message()) } else { Ok(()) }
}

fn check_keys(map: &Value, allowed: &[&str], owner: &str) -> Verdict {
    for (key, _) in map.as_map().unwrap_or_default() {
        refuse_if(!allowed.contains(&key.as_str()), || {
            format!("{owner} has no element {key:?}{}", advice(key, allowed.iter().copied()))
        })?;
    }
    Ok(())
}

fn advice<'a>(written: &str, allowed: impl IntoIterator<Item = &'a str>) -> String {
    nearest(written, allowed).map(|near| format!("; did you mean {near:?}?")).unwrap_or_default()
}

/// The fewest characters that the JSON of `value` can have, not counting white space.
pub(crate) fn least_length(value: &Value) -> usize {
    let of_text = |text: &str| text.chars().filter(|it| !it.is_whitespace()).count();
    // A part that may be null may be left out, and its comma with it.
    let is_there = |value: &&Value| !value.may_be_null();
    let enclosed = |parts_with_commas: usize| parts_with_commas.max(1) + 1;
    match &value.data {
        Data::String(text) => of_text(text) + 2,
        Data::Template(pieces) => {
            pieces.iter().filter_map(Value::as_str).map(of_text).sum::<usize>() + 2
        }
        Data::List(items) => {
            enclosed(items.iter().filter(is_there).map(|it| least_length(it) + 1).sum())
        }
        Data::Map(entries) => {
            let entries = entries.iter().filter(|(_, value)| is_there(&value));
            enclosed(entries.map(|(key, value)| of_text(key) + 4 + least_length(value)).sum())
        }
        _ => value.as_str().map_or(0, str::len),
    }
}
