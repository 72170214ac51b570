//! Unique names, from the attributes by which the provider identifies a resource.

use crate::data::schema::{Attribute, Block, Schema};

/// The provider configuration decides these.
const OF_PROVIDER: [&str; 2] = ["account_id", "subscription_id"];

/// `listed` has the rows that are kept by editing, whose types get none here.
pub(super) fn rows(schema: &Schema, listed: &str) -> Vec<String> {
    let is_listed = |name: &str| listed.lines().any(|row| row.split('\t').next() == Some(name));
    let types = schema.of_kind("resource").filter(|(name, _)| !is_listed(name));
    types.filter_map(|(name, block)| row(name, block, schema.identity(name)?)).collect()
}

fn row(type_name: &str, block: &Block, mut identity: Vec<&str>) -> Option<String> {
    let is_argument =
        |key: &str| key != "id" && block.attributes.get(key).is_some_and(Attribute::is_argument);
    identity.retain(|key| is_argument(key) || !OF_PROVIDER.contains(key));
    if !identity.iter().all(|key| is_argument(key)) {
        return None;
    }
    // Such as `function_name` of `aws_lambda_function`.
    let is_own = |key: &str| {
        let stem = key.strip_suffix("_name").or(key.strip_suffix("_id"));
        stem.is_some_and(|stem| type_name.ends_with(&format!("_{stem}")))
    };
    let find = |fits: &dyn Fn(&str) -> bool| identity.iter().position(|key| fits(key));
    let position = find(&|key| matches!(key, "name" | "priority")).or_else(|| find(&is_own))?;
    let name = identity.remove(position);
    let scopes = if identity.is_empty() { "-".into() } else { identity.join(",") };
    Some(format!("{type_name}\t{name}\t{scopes}\t-\t-\tidentity"))
}
