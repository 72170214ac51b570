//! The forms of actions, resources, principals and conditions.

use common::apply::references::Kind;
use rlint_sdk::plan::{Data, Value};

use super::{Verdict, advice, check_keys, refuse_if};

const OPERATORS: [&str; 27] = [
    "StringEquals",
    "StringNotEquals",
    "StringEqualsIgnoreCase",
    "StringNotEqualsIgnoreCase",
    "StringLike",
    "StringNotLike",
    "NumericEquals",
    "NumericNotEquals",
    "NumericLessThan",
    "NumericLessThanEquals",
    "NumericGreaterThan",
    "NumericGreaterThanEquals",
    "DateEquals",
    "DateNotEquals",
    "DateLessThan",
    "DateLessThanEquals",
    "DateGreaterThan",
    "DateGreaterThanEquals",
    "Bool",
    "BinaryEquals",
    "IpAddress",
    "NotIpAddress",
    "ArnEquals",
    "ArnLike",
    "ArnNotEquals",
    "ArnNotLike",
    "Null",
];

/// A list in a list is the usual way to get this wrong.
fn check_is_text(value: &Value, what: &str) -> Verdict {
    let is_collection = matches!(value.data, Data::List(_) | Data::Map(_));
    refuse_if(is_collection, || format!("{what} must be a string, and this is a list or an object"))
}

pub(super) fn check_action(action: &Value) -> Verdict {
    check_is_text(action, "an action")?;
    let Some(text) = action.as_str().filter(|&text| text != "*") else { return Ok(()) };
    let is_well_formed = text.split_once(':').is_some_and(|(service, name)| {
        !service.is_empty() && !service.contains(' ') && !name.is_empty() && !name.contains(':')
    });
    refuse_if(!is_well_formed, || {
        format!("the action {text:?} must have the form \"service:Name\"")
    })
}

pub(super) fn check_resource(resource: &Value) -> Verdict {
    check_is_text(resource, "a resource")?;
    check_starts_as_arn(resource, "a resource")?;
    let start = first_piece(resource);
    let Some(text) = start.as_str().filter(|it| !it.starts_with(['*', '$', '&'])) else {
        return Ok(());
    };
    let is_whole = resource.is_known();
    let may_be_arn = text.starts_with("arn:") || (!is_whole && "arn:".starts_with(text));
    refuse_if(!may_be_arn, || {
        format!("the resource {} must be an ARN or \"*\"", quoted(text, is_whole))
    })?;
    let parts: Vec<_> = text.splitn(6, ':').collect();
    // IAM fills up an ARN that ends in a wildcard.
    refuse_if(is_whole && parts.len() < 6 && !text.contains(['*', '$', '&']), || {
        format!(
            "the ARN {text:?} lacks a part; it has the form arn:partition:service:region:account:resource"
        )
    })?;
    match parts[..] {
        [_, partition, _, ..]
            if !partition.starts_with(['*', '$', '&']) && !partition.starts_with("aws") =>
        {
            Err(format!("the ARN {} has no partition such as `aws`", quoted(text, is_whole)))
        }
        [_, _, "iam", region, _, ..] if region.contains('-') => {
            Err(format!("the ARN {} names a region, and IAM has none", quoted(text, is_whole)))
        }
        _ => Ok(()),
    }
}

fn first_piece(value: &Value) -> &Value {
    match &value.data {
        Data::Template(pieces) => pieces.first().map_or(value, first_piece),
        _ => value,
    }
}

fn quoted(start: &str, is_whole: bool) -> String {
    if is_whole { format!("{start:?}") } else { format!("that starts with {start:?}") }
}

/// An unknown value is judged by where it was read.
fn check_starts_as_arn(value: &Value, what: &str) -> Verdict {
    let start = first_piece(value);
    let Some(origin) = start.origins.last().filter(|_| !start.is_known()) else { return Ok(()) };
    let kind = Kind::of(origin, crate::IDENTIFIERS).filter(|kind| kind.thing != "*");
    refuse_if(kind.is_some_and(|kind| kind.form != "arn"), || {
        format!("{what} must be an ARN, and {}.{} is none", origin.instance, origin.attribute)
    })
}

pub(super) fn check_principal(principal: &Value) -> Verdict {
    let is_bare =
        principal.as_str().is_some_and(|text| text != "*") || principal.as_list().is_some();
    refuse_if(is_bare, || {
        "a principal is \"*\", or an object with a key such as `AWS` or `Service`".into()
    })?;
    check_keys(principal, &["AWS", "Service", "Federated", "CanonicalUser", "*"], "a principal")?;
    for (key, names) in principal.as_map().unwrap_or_default() {
        for name in names.items() {
            check_is_text(name, "a principal")?;
            if key == "AWS" {
                check_account_principal(name)?;
            }
        }
    }
    Ok(())
}

fn check_account_principal(principal: &Value) -> Verdict {
    check_starts_as_arn(principal, "an `AWS` principal")?;
    let Some(text) = principal.as_str() else { return Ok(()) };
    // An account's number may have hyphens, and a role's unique ID is in capitals.
    let is_id = !text.is_empty() && !text.contains(|it: char| it.is_ascii_lowercase());
    refuse_if(!is_id && !text.starts_with("arn:"), || {
        format!("the `AWS` principal {text:?} must be an ARN, an account's ID or \"*\"")
    })
}

pub(super) fn check_condition(condition: &Value) -> Verdict {
    let is_other = |value: &Value| {
        value.as_str().is_some() || value.as_list().is_some_and(|it| !it.is_empty())
    };
    refuse_if(is_other(condition), || "`Condition` must be an object of operators".into())?;
    for (operator, tests) in condition.as_map().unwrap_or_default() {
        let sets = ["ForAllValues:", "ForAnyValue:"];
        let plain = sets.iter().find_map(|set| operator.strip_prefix(set)).unwrap_or(operator);
        let plain = plain.strip_suffix("IfExists").unwrap_or(plain);
        refuse_if(!OPERATORS.contains(&plain), || {
            format!("{operator:?} is no condition operator{}", advice(plain, OPERATORS))
        })?;
        refuse_if(is_other(tests), || {
            format!("`{operator}` must be an object of keys and their values")
        })?;
    }
    Ok(())
}
