//! Limits on a value.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::list::List;
use super::{LengthUnit, nearest};

/// Up to this many valid values are named in a message.
const LISTED_VALUES: usize = 8;
/// A value is cut to this many characters in a message.
const SHOWN_CHARACTERS: usize = 80;

/// What a value must be. Each limit that it breaks is one finding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Constraint {
    /// The valid values.
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// Names one of the table's lists, whose values are valid too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<String>,
    /// Whether the valid values may be written in any ASCII case.
    #[serde(skip_serializing_if = "Not::not")]
    pub ignore_case: bool,
    /// Values that pass whatever the limits are, and that are never suggested.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// Any value that starts with one of these passes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prefixes: Vec<String>,
    /// Of a value that holds this text, only what follows it is judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// A regular expression in Go's syntax, which must be found in the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// Inclusive. In bytes, unless a row has another [`LengthUnit`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    /// Inclusive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// The [`crate::CloudLookup::operation`] that must find the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    /// `TYPE.argument`: a value that such a resource gives as its name need not exist yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_by: Option<String>,
    /// Whether the attribute is a list, whose elements are judged.
    #[serde(skip_serializing_if = "Not::not")]
    pub each: bool,
    /// Whether reports leave the value out.
    #[serde(skip_serializing_if = "Not::not")]
    pub secret: bool,
}

impl Constraint {
    /// The part of `value` that the limits apply to, unless it is exempt from them.
    pub fn judged<'a>(&self, value: &'a str) -> Option<&'a str> {
        let split = self.after.as_deref().and_then(|at| value.rsplit_once(at));
        let value = split.map_or(value, |(_, rest)| rest);
        let exempt = self.also.iter().any(|also| also == value)
            || self.prefixes.iter().any(|p| value.starts_with(p.as_str()));
        (!exempt).then_some(value)
    }

    /// A message for each limit, but `operation`, that `value` of `attribute` breaks. `list` holds
    /// the lines of [`Self::list`], and `matches` takes a pattern and a text.
    pub fn violations(
        &self,
        attribute: &str,
        value: &str,
        list: &str,
        matches: &mut dyn FnMut(&str, &str) -> bool,
    ) -> Vec<String> {
        self.messages(attribute, value, &List::new(list), LengthUnit::Bytes, matches, true)
    }

    /// [`Self::violations`], which seeks the nearest valid value only if it `suggests`.
    pub(crate) fn messages(
        &self,
        attribute: &str,
        value: &str,
        list: &List,
        unit: LengthUnit,
        matches: &mut dyn FnMut(&str, &str) -> bool,
        suggests: bool,
    ) -> Vec<String> {
        let Some(value) = self.judged(value) else {
            return Vec::new();
        };
        let mut reasons = Vec::from_iter(self.not_listed(value, list, suggests));
        let (length, remark) = (unit.measure(value), unit.remark(value));
        if let Some(min) = self.min_length.filter(|&min| length < min) {
            reasons.push(format!("its length{remark} must be at least {min}"));
        }
        if let Some(max) = self.max_length.filter(|&max| length > max) {
            reasons.push(format!("its length{remark} must be at most {max}, not {length}"));
        }
        if let Ok(number) = value.parse::<f64>() {
            if let Some(min) = self.min.filter(|&min| number < min) {
                reasons.push(format!("it must be at least {min}"));
            }
            if let Some(max) = self.max.filter(|&max| number > max) {
                reasons.push(format!("it must be at most {max}"));
            }
        }
        if let Some(pattern) = self.pattern.as_ref().filter(|p| !matches(p, value)) {
            reasons.push(format!("it must match `{pattern}`"));
        }
        let message =
            |reason| format!("{} is not a valid `{attribute}`; {reason}", self.show(value));
        reasons.iter().map(message).collect()
    }

    /// How a message names `value`.
    pub(crate) fn show(&self, value: &str) -> String {
        match value.char_indices().nth(SHOWN_CHARACTERS) {
            _ if self.secret => "this value".into(),
            Some((end, _)) => format!("{:?}…", &value[..end]),
            None => format!("{value:?}"),
        }
    }

    fn not_listed(&self, value: &str, list: &List, suggests: bool) -> Option<String> {
        let valid = || self.values.iter().map(String::as_str).chain(list.lines());
        let same = |v: &str| v == value || (self.ignore_case && v.eq_ignore_ascii_case(value));
        let is_listed = if self.ignore_case {
            valid().any(same)
        } else {
            self.values.iter().any(|v| same(v)) || list.has(value)
        };
        if is_listed || valid().next().is_none() {
            return None;
        }
        let count = self.values.len() + list.count();
        let near = (suggests && !self.secret).then(|| nearest(value, valid()));
        Some(match near.flatten() {
            Some(near) if count > LISTED_VALUES => format!("did you mean {near:?}?"),
            near => {
                let first = valid().take(LISTED_VALUES);
                let listed = Vec::from_iter(first.map(|v| format!("{v:?}"))).join(", ");
                match near {
                    Some(near) if count > 1 => {
                        format!("did you mean {near:?}? Use one of {listed}")
                    }
                    _ if count > LISTED_VALUES => {
                        format!("use one of {count} values such as {listed}")
                    }
                    _ => format!("use one of {listed}"),
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn violations(constraint: &str, value: &str) -> Vec<String> {
        let constraint: Constraint = serde_json::from_str(constraint).unwrap();
        constraint.violations("size", value, "", &mut |pattern, text| text.contains(pattern))
    }

    #[test]
    fn suggests_the_nearest_value() {
        assert_eq!(
            violations(r#"{"enum":["small","large"]}"#, "lagre"),
            [r#""lagre" is not a valid `size`; did you mean "large"? Use one of "small", "large""#]
        );
    }

    #[test]
    fn other_spellings_and_exempt_values_pass() {
        let constraint =
            r#"{"enum":["a"],"ignore_case":true,"also":[""],"prefixes":["x-"],"after":"/"}"#;
        for value in ["a", "A", "", "x-1", "zones/b/a"] {
            assert_eq!(violations(constraint, value), [""; 0], "{value}");
        }
        assert_eq!(violations(constraint, "a/b").len(), 1);
        assert_eq!(violations(r#"{"enum":["a"]}"#, "A").len(), 1);
    }

    #[test]
    fn bounds_are_inclusive_and_each_is_a_finding() {
        let range = r#"{"min":1,"max":12}"#;
        let counts = ["0.5", "1", "12", "13", "many"].map(|v| violations(range, v).len());
        assert_eq!(counts, [1, 0, 0, 1, 0]);
        let text = r#"{"min_length":1,"max_length":2,"pattern":"a"}"#;
        let counts = ["", "a", "ab", "aé", "xyz"].map(|v| violations(text, v).len());
        assert_eq!(counts, [2, 0, 0, 1, 2]);
    }

    #[test]
    fn a_secret_is_left_out() {
        assert_eq!(
            violations(r#"{"min_length":8,"secret":true}"#, "hunter2"),
            ["this value is not a valid `size`; its length must be at least 8"]
        );
    }
}
