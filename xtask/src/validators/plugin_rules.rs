//! Compares the limits with the value rules of the cloud's plugin.

use std::collections::BTreeMap;

use anyhow::Result;
use rlint_sdk::Constraint;
use rlint_sdk::schema::TypeKind;
use schema::validators::{Record, Test, pack};

use crate::data::sources::read_text;

/// Marks the forms that the plugin does not check: a name in place of an ARN is a mistake of its
/// own, even if the plugin finds it too short.
pub(crate) fn mark_forms(provider: &str, records: &mut BTreeMap<String, Record>) -> Result<()> {
    let table = crate::root().join(format!("rulesets/{provider}/data/values.tsv"));
    if !table.exists() {
        return Ok(());
    }
    for row in read_text(&table)?.lines() {
        if let [type_name, path, _, constraint] = row.split('\t').collect::<Vec<_>>()[..]
            && let Some(record) = records.get_mut(&pack::key(TypeKind::Resource, type_name))
            && let Some((_, limit)) = record.limits.get_mut(path)
        {
            let rule: Constraint = serde_json::from_str(constraint)?;
            let is_length_only =
                rule.pattern.is_none() && rule.values.is_empty() && rule.list.is_none();
            limit.plugin_lacks_form = is_length_only && limit.tests.iter().any(Test::is_form);
        }
    }
    Ok(())
}
