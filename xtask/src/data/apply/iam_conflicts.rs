//! Google's three forms of IAM resource, of which a policy and a binding remove what they do not list.

use crate::data::schema::Schema;

pub(super) fn rows(schema: &Schema) -> Vec<String> {
    let mut rows = Vec::new();
    for (policy, block) in schema.of_kind("resource") {
        let Some(stem) = policy.strip_suffix("_iam_policy") else { continue };
        let [binding, member] = ["binding", "member"].map(|form| format!("{stem}_iam_{form}"));
        if schema.resource(&binding).is_none() || schema.resource(&member).is_none() {
            continue;
        }
        let mut target = Vec::from_iter(block.attributes.iter());
        target.retain(|(name, it)| {
            it.is_argument() && !["id", "policy_data"].contains(&name.as_str())
        });
        target.sort_by_key(|(_, it)| !it.required);
        let target = Vec::from_iter(target.iter().map(|(name, _)| name.as_str())).join(",");
        for other in [policy, &binding, &member] {
            rows.push(format!("{policy}\t-\t{other}\t{target}\t-\t-\tschema"));
        }
        // Grants with a condition are apart from those without.
        for (other, listed) in [(&binding, "-"), (&member, "members:member")] {
            rows.push(format!(
                "{binding}\t-\t{other}\trole,{target}\t!condition\t{listed}\tschema"
            ));
        }
    }
    rows
}
