use std::collections::BTreeMap;

use rlint_sdk::plan::{Place, Plan, Value};
use rlint_sdk::{Rule, Severity};

use crate::iam::actions::Actions;
use crate::iam::{self, Reader, Statement};

pub(super) const RULE: Rule = common::apply::rule("aws_unknown_policy_action", Severity::Warning, super::ON_POLICIES, check).about(
    "Finds an action or pattern in a policy that matches none of its service's actions.

IAM accepts such a policy, and the statement then allows or denies less than was meant. Letter case does \
not matter. A service that rlint's list lacks, and an action with an unknown part, are skipped. An action \
in an `aws_iam_policy_document` is reported there, and not where the document is used.",
);

fn check(plan: &mut Plan) {
    let (uses, reader) = (iam::uses(plan), Reader::of(plan));
    let merged = Vec::from_iter(reader.documents.values().flat_map(|it| reader.merged_texts(it)));
    let texts = uses.iter().filter_map(|used| Some((used.place, used.policy()?)));
    let texts = texts.filter(|(_, policy)| policy.documents.is_empty());
    let mut places = BTreeMap::<&str, Vec<Place>>::new();
    for (place, policy) in texts.chain(merged.iter().map(|(place, it)| (*place, &**it))) {
        for action in policy.statements().flat_map(Statement::actions) {
            places.entry(action).or_default().push(place);
        }
    }
    for document in reader.documents.values() {
        for list in ["statement.actions", "statement.not_actions"]
            .map(|it| document.arguments_at(it))
            .concat()
        {
            for action in list.value.items().iter().filter_map(Value::as_str) {
                places.entry(action).or_default().push(list.place);
            }
        }
    }
    let mut actions = Actions::default();
    for (action, places) in places {
        let Some(problem) = actions.problem(action) else { continue };
        for place in places {
            plan.report(place, &problem).key(action);
        }
    }
}
