//! The entries of `required_providers`.

use hcl::{Attribute, Expr, ExprKind};
use rlint_sdk::values::nearest;
use terraform::ProviderRef;

use super::Fault;
use super::forms::bad_constraint;
use crate::context::did_you_mean;

const FIELDS: [&str; 3] = ["source", "version", "configuration_aliases"];

pub(super) fn faults(entry: Attribute<'_>) -> Vec<Fault<'_>> {
    let (name, value) = (entry.name(), entry.value());
    let mut faults = Vec::new();
    if !is_type_name(name) || name.contains(char::is_uppercase) {
        let message = "a provider's local name holds only small letters, digits and dashes";
        faults.push((entry.file().at(entry.name_span()), message.to_owned()));
    }
    match value.kind() {
        ExprKind::Object(items) => {
            faults.extend(items.iter().filter_map(|item| field(name, item.key, item.value)));
        }
        ExprKind::String(text) => {
            faults.extend(bad_constraint(text).map(|it| (value.location(), it)));
        }
        ExprKind::Number(_) | ExprKind::Null | ExprKind::Parens(_) => {}
        _ => {
            let message = "a provider's requirement is an object with `source` and `version`";
            faults.push((value.location(), message.to_owned()));
        }
    }
    faults
}

fn field<'a>(provider: &str, key: Expr<'a>, value: Expr<'a>) -> Option<Fault<'a>> {
    let message = match (key.as_str()?, terraform::eval::constant(value)) {
        ("configuration_aliases", _) => bad_aliases(provider, value)?,
        (name @ ("source" | "version"), text) => match text.as_ref().map(|text| text.as_str()) {
            Ok(Some(text)) if name == "source" => bad_source(text)?,
            Ok(Some(text)) => bad_version(text)?,
            _ => format!("a provider's `{name}` must be a constant string"),
        },
        (name, _) => {
            let hint = nearest(name, FIELDS).map(|it| format!("; {}", did_you_mean(it)));
            let message = format!("a provider's requirement has no `{name}`");
            return Some((key.location(), message + &hint.unwrap_or_default()));
        }
    };
    Some((value.location(), message))
}

fn bad_version(text: &str) -> Option<String> {
    let has_prefix =
        |part: &str| part.trim_start_matches(['=', '!', '<', '>', '~', ' ']).starts_with('v');
    let message = "a provider's version is written without a `v`";
    bad_constraint(text).or_else(|| text.split(',').any(has_prefix).then(|| message.to_owned()))
}

fn bad_source(source: &str) -> Option<String> {
    let parts: Vec<_> = source.rsplit('/').collect();
    let is_valid = parts.len() <= 3 && !parts.contains(&"") && is_type_name(parts[0]);
    (!is_valid).then(|| "a provider's source has the form `[host/]namespace/type`".to_owned())
}

fn is_type_name(name: &str) -> bool {
    name.chars().all(|character| character.is_alphanumeric() || character == '-')
}

fn bad_aliases(provider: &str, list: Expr) -> Option<String> {
    let is_own = |alias: Expr| {
        let is_quoted = alias.as_str().is_some() && !alias.file().is_json();
        !is_quoted && ProviderRef::parse(alias).is_some_and(|alias| alias.name == provider)
    };
    let is_valid = matches!(list.kind(), ExprKind::Tuple(aliases) if aliases.iter().all(is_own));
    (!is_valid).then(|| format!("this must be a list such as `[{provider}.west]`, without quotes"))
}
