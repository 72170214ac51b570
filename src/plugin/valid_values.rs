//! Puts the limits of a value rule into words, for `--explain`.

use std::fmt::Display;

use rlint_sdk::Constraint;
use rlint_sdk::protocol::ValueLimits;
use rlint_sdk::values::LengthUnit;

use super::{Error, Fault, Plugin};

/// More values than this get a line each.
const VALUES_IN_A_SENTENCE: usize = 8;

/// The Markdown that follows the page of `rule`. It is empty unless that is a value rule of `plugin`.
pub fn valid_values(plugin: &Plugin, rule: &str) -> Result<String, Error> {
    let sections = plugin.value_limits(rule)?.iter().map(section).collect::<Result<_, _>>();
    sections.map_err(|error| {
        Fault::Malformed(format!("a constraint of `{rule}` is garbled ({error})")).of(plugin.name())
    })
}

fn section(limits: &ValueLimits) -> serde_json::Result<String> {
    let ValueLimits { resource, attribute, list, .. } = limits;
    let json = limits.constraint.get();
    let sentences = sentences(&serde_json::from_str(json)?, LengthUnit::of_row(json)?, list);
    let items: String = sentences.iter().map(|sentence| format!("\n- {sentence}")).collect();
    Ok(format!("\n\n## Valid values of `{attribute}` in `{resource}`\n{items}"))
}

fn sentences(constraint: &Constraint, unit: LengthUnit, list: &[String]) -> Vec<String> {
    let Constraint { after, pattern, operation, created_by, also, prefixes, .. } = constraint;
    let mut sentences = Vec::new();
    if constraint.each {
        sentences.push("The argument is a list, and each of its values is checked.".into());
    }
    if let Some(after) = after {
        sentences.push(format!("If the value contains {after:?}, only what follows is checked."));
    }
    if let Some(bounds) = bounds(constraint.min_length, constraint.max_length) {
        let unit = match unit {
            LengthUnit::Characters => "in characters",
            LengthUnit::MinifiedJson => "in characters, as minified JSON,",
            _ => "in bytes",
        };
        sentences.push(format!("The length {unit} must be {bounds}."));
    }
    if let Some(bounds) = bounds(constraint.min, constraint.max) {
        sentences.push(format!("The number must be {bounds}."));
    }
    if let Some(pattern) = pattern {
        sentences.push(format!("The value must match `{pattern}`."));
    }
    if let Some(operation) = operation {
        let unless = created_by.as_ref().map(|it| format!(", unless it is some resource's `{it}`"));
        sentences.push(format!("`{operation}` must find the value{}.", unless.unwrap_or_default()));
    }

    // A long list comes last, where it hides nothing else.
    let values = Vec::from_iter(constraint.values.iter().chain(list));
    let case = if constraint.ignore_case { ", in any letter case" } else { "" };
    let is_long = values.len() > VALUES_IN_A_SENTENCE;
    if !values.is_empty() && !is_long {
        sentences.push(format!("The value must be {}{case}.", alternatives(&values)));
    }
    if !also.is_empty() {
        let may_be = if is_long { "may be" } else { "may also be" };
        sentences.push(format!("The value {may_be} {}.", alternatives(also)));
    }
    if !prefixes.is_empty() {
        sentences.push(format!("Any value that starts with {} passes.", alternatives(prefixes)));
    }
    if is_long {
        let lines: String = values.iter().map(|value| format!("\n  - {value:?}")).collect();
        let has_exceptions = !(also.is_empty() && prefixes.is_empty());
        let value = if has_exceptions { "Any other value" } else { "The value" };
        sentences.push(format!("{value} must be one of these {}{case}:{lines}", values.len()));
    }
    sentences
}

fn bounds<T: Display + PartialEq>(min: Option<T>, max: Option<T>) -> Option<String> {
    Some(match (min, max) {
        (None, None) => return None,
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("from {min} to {max}"),
    })
}

/// As in `"a", "b" or "c"`.
fn alternatives(values: &[impl AsRef<str>]) -> String {
    let quoted = Vec::from_iter(values.iter().map(|value| format!("{:?}", value.as_ref())));
    match &quoted[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(constraint: &str, list: &[&str]) -> serde_json::Result<String> {
        let reply = format!(
            r#"{{"resource":"x_a","attribute":"size","constraint":{constraint},"list":{list:?}}}"#
        );
        let text = section(&serde_json::from_str(&reply).unwrap())?;
        Ok(text.strip_prefix("\n\n## Valid values of `size` in `x_a`\n\n- ").unwrap().into())
    }

    #[test]
    fn each_key_has_its_sentence() {
        for (constraint, expected) in [
            (r#"{"enum":["a"]}"#, r#"The value must be "a"."#),
            (
                r#"{"enum":["a","b","c"],"ignore_case":true}"#,
                r#"The value must be "a", "b" or "c", in any letter case."#,
            ),
            (r#"{"min_length":1}"#, "The length in bytes must be at least 1."),
            (
                r#"{"min_length":2,"max_length":2,"length":"characters"}"#,
                "The length in characters must be exactly 2.",
            ),
            (
                r#"{"max_length":9,"length":"minified_json"}"#,
                "The length in characters, as minified JSON, must be at most 9.",
            ),
            (r#"{"min":0.5,"max":10}"#, "The number must be from 0.5 to 10."),
            (r#"{"pattern":"^a","secret":true}"#, "The value must match `^a`."),
            (r#"{"also":["","b"]}"#, r#"The value may also be "" or "b"."#),
            (r#"{"prefixes":["x-"]}"#, r#"Any value that starts with "x-" passes."#),
            (r#"{"after":"/"}"#, r#"If the value contains "/", only what follows is checked."#),
            (r#"{"each":true}"#, "The argument is a list, and each of its values is checked."),
            (
                r#"{"operation":"ListKeys","created_by":"x_key.name"}"#,
                "`ListKeys` must find the value, unless it is some resource's `x_key.name`.",
            ),
        ] {
            assert_eq!(words(constraint, &[]).unwrap(), expected);
        }
    }

    #[test]
    fn a_long_list_is_whole_and_comes_last() {
        let list = ["b", "c", "d", "e", "f", "g", "h", "i"];
        let text = words(r#"{"enum":["a"],"list":"letters","also":[""]}"#, &list).unwrap();
        let start =
            "The value may be \"\".\n- Any other value must be one of these 9:\n  - \"a\"\n";
        assert!(text.starts_with(start) && text.ends_with("\n  - \"i\""), "{text}");
    }

    #[test]
    fn a_malformed_constraint_is_an_error() {
        for constraint in ["7", r#"{"min":"a"}"#, r#"{"length":"words"}"#] {
            assert!(words(constraint, &[]).is_err(), "{constraint}");
        }
    }
}
