//! What a provider asks of one string or number.

use std::ops::Not;

use rlint_sdk::values::nearest;
use serde::{Deserialize, Serialize};

use super::{Format, Pattern};

/// Up to this many valid values are named in a message.
const LISTED_VALUES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limit {
    /// A value must pass each of these.
    pub tests: Vec<Test>,
    /// Values that pass whatever the tests say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// The cloud's plugin has a rule for the argument that knows its length, but not its form.
    #[serde(skip_serializing_if = "Not::not")]
    pub plugin_lacks_form: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    List {
        values: Vec<String>,
        #[serde(default, skip_serializing_if = "Not::not")]
        ignore_case: bool,
    },
    MinLength(usize),
    MaxLength(usize),
    /// Inclusive bounds on a number.
    Range(Option<f64>, Option<f64>),
    Whole,
    Format(Format),
    /// The pattern must be found. The words, if any, complete "it must".
    Matches(Pattern, Option<String>),
    /// The pattern must not be found. The words, if any, complete "it must".
    Avoids(Pattern, Option<String>),
    Any(Vec<Test>),
}

impl Limit {
    /// The first test that `value` fails.
    pub fn broken_by(&self, value: &str) -> Option<&Test> {
        if self.also.iter().any(|it| it == value) {
            return None;
        }
        self.tests.iter().find(|test| !test.passes(value))
    }
}

impl Test {
    /// Where rlint cannot tell, the value passes.
    pub fn passes(&self, value: &str) -> bool {
        let number = || value.parse::<f64>().ok();
        match self {
            Self::List { values, ignore_case } => values
                .iter()
                .any(|it| it == value || (*ignore_case && it.eq_ignore_ascii_case(value))),
            // Some validators count bytes and others characters, so each bound takes the kinder.
            Self::MinLength(least) => value.len() >= *least,
            Self::MaxLength(most) => value.chars().count() <= *most,
            Self::Range(least, most) => number().is_none_or(|number| {
                least.is_none_or(|it| number >= it) && most.is_none_or(|it| number <= it)
            }),
            Self::Whole => number().is_none_or(|number| number.fract() == 0.0),
            Self::Format(format) => format.fits(value),
            Self::Matches(pattern, _) => pattern.is_found_in(value) != Some(false),
            Self::Avoids(pattern, _) => pattern.is_found_in(value) != Some(true),
            Self::Any(tests) => tests.iter().any(|test| test.passes(value)),
        }
    }

    /// Whether it asks for a kind of value that has a name, such as an ARN.
    pub fn is_form(&self) -> bool {
        matches!(self, Self::Format(_) | Self::Matches(_, Some(_)))
    }

    /// The values that it lists.
    pub fn members(&self) -> Vec<&str> {
        match self {
            Self::List { values, .. } => values.iter().map(String::as_str).collect(),
            Self::Any(tests) => tests.iter().flat_map(Self::members).collect(),
            _ => Vec::new(),
        }
    }

    /// What to tell someone whose value fails it. A secret value is `None`.
    pub fn advice(&self, value: Option<&str>) -> String {
        let members = self.members();
        let near = value.and_then(|value| nearest(value, members.iter().copied()));
        match (self, near, value) {
            (_, Some(near), _) if members.len() > LISTED_VALUES => {
                format!("did you mean {near:?}?")
            }
            (Self::List { .. }, Some(near), _) if members.len() > 1 => {
                format!("did you mean {near:?}? Use {}", listed(&members))
            }
            (Self::List { .. }, ..) => format!("use {}", listed(&members)),
            (Self::MaxLength(most), _, Some(value)) => {
                format!("its length must be at most {most}, not {}", value.chars().count())
            }
            (Self::Format(Format::Network), _, Some(value)) if !Format::Cidr.fits(value) => {
                Self::Format(Format::Cidr).advice(None)
            }
            _ => format!("it must {}", self.demand()),
        }
    }

    /// Completes "it must".
    fn demand(&self) -> String {
        match self {
            Self::List { .. } => format!("be {}", listed(&self.members())),
            Self::MinLength(1) => "not be empty".into(),
            Self::MinLength(least) => format!("have at least {least} characters"),
            Self::MaxLength(most) => format!("have at most {most} characters"),
            Self::Range(Some(least), Some(most)) if least >= most => format!("be {least}"),
            Self::Range(Some(least), Some(most)) => format!("be from {least} to {most}"),
            Self::Range(Some(least), None) => format!("be at least {least}"),
            Self::Range(None, Some(most)) => format!("be at most {most}"),
            Self::Range(None, None) => "be a number".into(),
            Self::Whole => "be a whole number".into(),
            Self::Format(format) => format!("be {}", format.noun()),
            Self::Matches(_, Some(words)) | Self::Avoids(_, Some(words)) => words.clone(),
            Self::Matches(pattern, None) => format!("match `{}`", pattern.source()),
            Self::Avoids(pattern, None) => format!("not match `{}`", pattern.source()),
            Self::Any(tests) => tests.iter().map(Self::demand).collect::<Vec<_>>().join(", or "),
        }
    }
}

fn listed(values: &[&str]) -> String {
    let first: Vec<_> = values.iter().take(LISTED_VALUES).map(|it| format!("{it:?}")).collect();
    match values.len() {
        count if count > LISTED_VALUES => {
            format!("one of {count} values such as {}", first.join(", "))
        }
        _ => format!("one of {}", first.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(limit: &str, value: &str) -> Option<String> {
        let limit: Limit = serde_json::from_str(limit).unwrap();
        limit.broken_by(value).map(|test| test.advice(Some(value)))
    }

    #[test]
    fn a_length_is_counted_in_the_kinder_unit() {
        let limit = r#"{"tests":[{"min_length":3},{"max_length":4}]}"#;
        assert_eq!(advice(limit, "éé"), None);
        assert_eq!(advice(limit, "éééé"), None);
        assert_eq!(advice(limit, "ab").unwrap(), "it must have at least 3 characters");
        assert_eq!(advice(limit, "abcde").unwrap(), "its length must be at most 4, not 5");
    }

    #[test]
    fn one_alternative_is_enough() {
        let limit = r#"{"tests":[{"any":[{"range":[0,0]},{"range":[60,90]}]}]}"#;
        assert_eq!([advice(limit, "0"), advice(limit, "60")], [None, None]);
        assert_eq!(advice(limit, "59").unwrap(), "it must be 0, or be from 60 to 90");
    }

    #[test]
    fn exceptions_pass_and_a_faulty_pattern_refuses_nothing() {
        let limit = r#"{"tests":[{"matches":["(",null]},{"avoids":["^$|--",null]}],"also":[""]}"#;
        assert_eq!([advice(limit, ""), advice(limit, "a-b")], [None, None]);
        assert_eq!(advice(limit, "a--b").unwrap(), "it must not match `^$|--`");
    }

    #[test]
    fn advice_on_a_secret_tells_nothing_of_it() {
        let list = Test::List { values: vec!["first".into(), "second".into()], ignore_case: false };
        assert!(list.advice(Some("frist")).starts_with(r#"did you mean "first"?"#));
        assert_eq!(list.advice(None), r#"use one of "first", "second""#);
        assert_eq!(Test::MaxLength(4).advice(None), "it must have at most 4 characters");
    }
}
