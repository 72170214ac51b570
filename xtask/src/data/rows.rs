//! Writes the value rules: `values.tsv`, and the lists that its rows share.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rlint_sdk::Constraint;
use rlint_sdk::values::LengthUnit;

use super::catalogue::{Catalogue, RowLimits, ValueRule};
use super::models::Models;
use super::probe::Limits;
use super::schema::{Schema, TypeName};
use super::{Files, lines};

pub(super) fn files(
    catalogue: &Catalogue,
    schema: &Schema,
    limits: &Limits,
    models: &mut Models,
) -> Result<Files> {
    let mut rows = BTreeSet::new();
    let mut lists = BTreeMap::<String, BTreeSet<String>>::new();
    for rule in catalogue.value_rules()? {
        let ValueRule { resource, attribute, name, references, .. } = rule;
        let RowLimits { mut constraint, length } = rule.limits;
        for reference in &references {
            let model = models.constraint(reference).with_context(|| name.clone())?;
            constraint = with_model(constraint, model);
        }
        let type_name = TypeName { keyword: "resource", name: &resource };
        let enforced = limits.get(&(type_name, attribute.clone()));
        let argument = schema.resource(&resource).and_then(|block| block.attribute_at(&attribute));
        constraint.secret |= argument.is_some_and(|argument| argument.sensitive);
        let mut takes_empty = argument.is_some_and(|argument| argument.optional);
        if let Some(enforced) = enforced {
            constraint = with_provider(constraint, enforced);
            takes_empty &= enforced.values.is_empty() && enforced.min_length.is_none();
        }
        if takes_empty {
            allow_empty(&mut constraint);
        }
        if !references.is_empty()
            && let Some(list) = constraint.list.clone()
        {
            lists.entry(list).or_default().extend(constraint.values.drain(..));
        }
        let length = length_unit(&constraint, length, enforced);
        let constraint = serde_json::to_string(&RowLimits { constraint, length })?;
        rows.insert(format!("{resource}\t{attribute}\t{name}\t{constraint}"));
    }

    let mut files = Files::from([("values.tsv".into(), lines(rows))]);
    for (name, mut values) in lists {
        values.extend(catalogue.gaps(&name)?);
        files.insert(format!("{name}.txt"), lines(values));
    }
    Ok(files)
}

fn with_model(mut constraint: Constraint, model: Constraint) -> Constraint {
    constraint.values.extend(model.values);
    constraint.values.sort();
    constraint.values.dedup();
    Constraint {
        pattern: constraint.pattern.or(model.pattern),
        min_length: constraint.min_length.or(model.min_length),
        max_length: constraint.max_length.or(model.max_length),
        ..constraint
    }
}

/// Where the provider has a limit of its own, whatever that lets through is valid.
fn with_provider(ours: Constraint, provider: &Constraint) -> Constraint {
    if provider.values.is_empty() {
        return Constraint {
            min: widened(ours.min, provider.min, f64::min),
            max: widened(ours.max, provider.max, f64::max),
            min_length: widened(ours.min_length, provider.min_length, usize::min),
            max_length: widened(ours.max_length, provider.max_length, usize::max),
            ..ours
        };
    }
    // Another release of the provider may take the values that this one does not.
    let is_listed = |value: &String| {
        provider.values.iter().any(|listed| {
            listed == value || provider.ignore_case && listed.eq_ignore_ascii_case(value)
        })
    };
    let (empty, values) = provider.values.iter().cloned().partition::<Vec<_>, _>(String::is_empty);
    let (values, others) = match ours.list {
        Some(_) => ([values, ours.values].concat(), Vec::new()),
        None => (values, ours.values.into_iter().filter(|value| !is_listed(value)).collect()),
    };
    Constraint {
        values,
        also: [ours.also, empty, others].concat(),
        ignore_case: provider.ignore_case,
        list: ours.list,
        secret: ours.secret,
        ..Constraint::default()
    }
}

/// The clouds' models count characters. The stock validators, from which a provider's limit comes,
/// count the bytes of the value as it is written. Nothing stands for bytes, the table's default.
fn length_unit(
    row: &Constraint,
    stated: Option<LengthUnit>,
    provider: Option<&Constraint>,
) -> Option<LengthUnit> {
    let has_length = row.min_length.is_some() || row.max_length.is_some();
    if !has_length || provider.is_some_and(|provider| provider.max_length.is_some()) {
        return None;
    }
    Some(stated.unwrap_or(LengthUnit::Characters)).filter(|&unit| unit != LengthUnit::Bytes)
}

fn widened<T: Copy>(ours: Option<T>, provider: Option<T>, wider: fn(T, T) -> T) -> Option<T> {
    ours.map(|own| provider.map_or(own, |other| wider(own, other)))
}

/// Providers read "" in an optional argument as "not set", and many modules rely on that.
fn allow_empty(constraint: &mut Constraint) {
    constraint.values.retain(|value| !value.is_empty());
    let may_refuse = !constraint.values.is_empty()
        || constraint.list.is_some()
        || constraint.pattern.is_some()
        || constraint.min_length.is_some();
    if may_refuse {
        constraint.also.push(String::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(ours: &str, provider: &str) -> String {
        let parse = |json| serde_json::from_str(json).unwrap();
        serde_json::to_string(&with_provider(parse(ours), &parse(provider))).unwrap()
    }

    #[test]
    fn the_providers_list_replaces_other_limits() {
        assert_eq!(
            merged(
                r#"{"enum":["a","Old"],"max_length":1}"#,
                r#"{"enum":["","A","New"],"ignore_case":true}"#
            ),
            r#"{"enum":["A","New"],"ignore_case":true,"also":["","Old"]}"#
        );
    }

    #[test]
    fn lengths_are_in_characters_unless_the_provider_limits_them() {
        let limited = Constraint { max_length: Some(9), ..Constraint::default() };
        let minified = Some(LengthUnit::MinifiedJson);
        assert_eq!(length_unit(&limited, None, None), Some(LengthUnit::Characters));
        assert_eq!(length_unit(&limited, minified, None), minified);
        assert_eq!(length_unit(&limited, Some(LengthUnit::Bytes), None), None);
        assert_eq!(length_unit(&limited, minified, Some(&limited)), None);
        assert_eq!(length_unit(&Constraint::default(), None, None), None);
    }

    #[test]
    fn the_wider_bounds_hold() {
        assert_eq!(merged(r#"{"max":9}"#, r#"{"min":1}"#), r#"{"max":9.0}"#);
        assert_eq!(
            merged(r#"{"min":1,"max":12}"#, r#"{"min":2,"max":24}"#),
            r#"{"min":1.0,"max":24.0}"#
        );
        assert_eq!(
            merged(r#"{"min_length":3,"max_length":9}"#, r#"{"min_length":1,"max_length":5}"#),
            r#"{"min_length":1,"max_length":9}"#
        );
    }
}
