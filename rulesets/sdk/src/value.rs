//! Evaluated values.

use serde::{Deserialize, Serialize};

/// The value of an expression. A list or map may have unknown or sensitive parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// Not known before `terraform apply`, or failed to evaluate. It may be null.
    #[default]
    Unknown,
    /// Sensitive or ephemeral, and not known to be null. The content never reaches a plugin.
    Sensitive,
    Null,
    Bool(bool),
    /// The decimal text that Terraform would convert the number to.
    Number(String),
    String(String),
    /// A list, set or tuple.
    List(Vec<Value>),
    /// A map or object, in the order of its keys.
    Map(Vec<(String, Value)>),
}

impl Value {
    /// The value converted to a string, as Terraform converts numbers and bools.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Number(text) => Some(text),
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            _ => None,
        }
    }

    /// The value converted to a bool, as Terraform converts `"true"` and `"false"`.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_str()?.parse().ok()
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[(String, Value)]> {
        match self {
            Self::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The entry `key` of a map.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let (_, value) = self.as_map()?.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether the value itself is visible. Its elements may not be.
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Sensitive)
    }

    /// Whether no part of the value is unknown or sensitive.
    pub fn is_wholly_known(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(Self::is_wholly_known),
            Self::Map(entries) => entries.iter().all(|(_, value)| value.is_wholly_known()),
            other => other.is_known(),
        }
    }
}
