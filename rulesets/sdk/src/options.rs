//! Reads and validates the keys of a rule's or plugin's block.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::ask;
use crate::protocol::{Options, Outcome, Question};
use crate::{Host, Rule};

pub(crate) type Validator = fn(&Options) -> Outcome<()>;

/// As in HCL, null means "not set", and numbers and bools serve where strings are wanted.
pub(crate) fn parse<T: DeserializeOwned>(options: &Options) -> Outcome<T> {
    let mut options = options.clone();
    options.retain(|_, value| !value.is_null());
    T::deserialize(&options).or_else(|error| {
        options.values_mut().for_each(convert_to_text);
        T::deserialize(&options).map_err(|_| error.to_string())
    })
}

fn convert_to_text(value: &mut Value) {
    match value {
        Value::Bool(_) | Value::Number(_) => *value = value.to_string().into(),
        Value::Array(items) => items.iter_mut().for_each(convert_to_text),
        _ => {}
    }
}

pub(crate) fn validate<T: DeserializeOwned>(options: &Options) -> Outcome<()> {
    parse::<T>(options).map(drop)
}

pub(crate) fn refuse(options: &Options) -> Outcome<()> {
    match options.keys().next() {
        Some(key) => Err(format!("unknown option `{key}`")),
        None => Ok(()),
    }
}

pub(crate) fn validate_for(rule: &Rule, options: &Options, host: &mut dyn Host) -> Outcome<()> {
    rule.validate.map_or(Ok(()), |validate| validate(options))?;
    let keys = rule.pattern_options.iter();
    for pattern in keys.filter_map(|&key| options.get(key)?.as_str()) {
        let (pattern, text) = (pattern.into(), String::new());
        ask::<Option<bool>>(host, &Question::Matches { pattern, text })?;
    }
    Ok(())
}

#[test]
fn values_convert_as_in_hcl() {
    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default)]
    struct Keys {
        names: Vec<String>,
        limit: u8,
    }
    let keys = |json| parse::<Keys>(&serde_json::from_str(json).unwrap());
    assert_eq!(keys(r#"{"names":null}"#), Ok(Keys::default()));
    assert_eq!(keys(r#"{"names":["a",1]}"#).unwrap().names, ["a", "1"]);
    assert_eq!(keys(r#"{"limit":1}"#).unwrap().limit, 1);
    assert!(keys(r#"{"names":1}"#).unwrap_err().contains("integer `1`"));
}
