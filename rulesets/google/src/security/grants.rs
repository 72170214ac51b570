//! Finds the grants to everyone, in all the forms in which Google's resources take them.

use std::rc::Rc;

use common::condition::is_one_of;
use rlint_sdk::Query;
use rlint_sdk::plan::{Block, Instance, Place, Plan, Value};

const EVERYONE: &str = "allUsers|allAuthenticatedUsers";
const POLICY: &str = "google_iam_policy";
const MEMBERS: [&str; 5] = ["member", "members", "entity", "special_group", "iam_member"];
const OTHERS: [&str; 8] = [
    "role",
    "role_entity",
    "predefined_acl",
    "policy_data",
    "bucket",
    "access.role",
    "access.special_group",
    "access.iam_member",
];

pub(super) struct Grant {
    pub instance: Rc<Instance>,
    place: Place,
    /// A role, or a predefined ACL. `None` if it is not known.
    role: Option<String>,
    /// The header of the `google_iam_policy` that has it, and the values in its binding.
    document: Option<(Place, Vec<Place>)>,
}

impl Grant {
    pub(super) fn may_have_role(&self, roles: &[&str]) -> bool {
        self.role.as_deref().is_none_or(|role| roles.contains(&role))
    }

    pub(super) fn report(&self, plan: &mut Plan, thing: &str) {
        let message = format!(
            "this opens the {thing} to everyone, or to every Google account; name who needs it"
        );
        let finding = plan.report(self.place, message);
        if let Some((header, causes)) = &self.document {
            finding.made_of([*header]).causes(causes.iter().copied());
        }
    }
}

/// Those of `types`, and of the `_iam_member`, `_iam_binding` and `_iam_policy` types of `stems`.
pub(super) fn find(plan: &mut Plan, stems: &[&str], types: &[&str]) -> Vec<Grant> {
    let is_wanted = |name: &&str| {
        let forms = ["_iam_member", "_iam_binding", "_iam_policy"];
        types.contains(name)
            || forms
                .iter()
                .any(|it| name.strip_suffix(it).is_some_and(|stem| stems.contains(&stem)))
    };
    let wanted = Vec::from_iter(plan.types("resource").filter(is_wanted));
    let mut grants = Vec::new();
    for instance in
        common::resources(plan, &wanted, MEMBERS.into_iter().chain(OTHERS)).into_iter().map(Rc::new)
    {
        let grant = |(place, role), document| Grant {
            instance: Rc::clone(&instance),
            place,
            role,
            document,
        };
        let body = &instance.body;
        let own = [body].into_iter().chain(&body.blocks).filter_map(by_members).chain(by_acl(body));
        grants.extend(own.map(|it| grant(it, None)));
        let Some(data) = body.argument("policy_data") else { continue };
        let documents = plan.shared(Documents::ask);
        let is_source =
            |it: &&Instance| data.value.origins.iter().any(|origin| origin.instance == it.address);
        for document in documents.0.iter().filter(is_source) {
            for binding in &document.body.blocks {
                let found = by_members(binding).map(|(_, role)| (data.place, role));
                grants.extend(
                    found.map(|it| grant(it, Some((document.body.header, binding.places())))),
                );
            }
        }
    }
    grants
}

struct Documents(Vec<Instance>);

impl Documents {
    fn ask(plan: &mut Plan) -> Self {
        Self(
            plan.instances(vec![
                Query::data(POLICY).attributes(["binding.role", "binding.members"]),
            ]),
        )
    }
}

fn by_members(block: &Block) -> Option<(Place, Option<String>)> {
    let is_everyone = |member: &Value| is_one_of(member, EVERYONE) == Some(true);
    let mut arguments = MEMBERS.iter().filter_map(|name| block.argument(name));
    let public = arguments.find(|it| it.value.items().iter().any(is_everyone))?;
    Some((public.place, block.text("role").map(String::from)))
}

fn by_acl(block: &Block) -> Vec<(Place, Option<String>)> {
    let mut grants = Vec::new();
    if let Some(pairs) = block.argument("role_entity") {
        let known = pairs.value.items().iter().filter_map(|it| it.as_str()?.split_once(':'));
        let public = known.filter(|(_, entity)| EVERYONE.split('|').any(|it| it == *entity));
        grants.extend(public.map(|(role, _)| (pairs.place, Some(role.into()))));
    }
    if let Some(acl) = block.argument("predefined_acl")
        && is_one_of(&acl.value, "publicRead|publicReadWrite|authenticatedRead") == Some(true)
    {
        grants.push((acl.place, acl.value.as_str().map(String::from)));
    }
    grants
}
