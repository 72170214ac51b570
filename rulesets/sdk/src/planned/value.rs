//! Values as a plan has them: with where they were read, and with the known parts of unknown ones.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Value {
    #[serde(rename = "is")]
    pub data: Data,
    /// The attribute that it was read from, unchanged. If that is an argument which was itself given
    /// an attribute, that one follows, and so on.
    #[serde(rename = "from", default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Data {
    /// It may be null.
    #[default]
    Unknown,
    /// Unknown, but certainly not null.
    Present,
    /// Sensitive or ephemeral, and not known to be null. The content never reaches a plugin.
    Sensitive,
    Null,
    Bool(bool),
    /// The decimal text that Terraform would convert the number to.
    Number(String),
    String(String),
    /// A list, set or tuple.
    List(Vec<Value>),
    /// A map or object.
    Map(Vec<(String, Value)>),
    /// An unknown string that joins these pieces, of which some are known.
    Template(Vec<Value>),
    /// An unknown string that `jsonencode` makes of this partly known value.
    Json(Box<Value>),
    /// A collection of unknown size, in which every element is like this.
    Elements(Box<Value>),
}

/// An attribute of one instance of a resource or data source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Origin {
    /// Its [address](super::Instance::address).
    pub instance: String,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(rename = "data", skip_serializing_if = "std::ops::Not::not")]
    pub is_data: bool,
    /// Such as `id` or `identity.0.principal_id`.
    pub attribute: String,
}

impl Origin {
    /// Whether a key in its address is unknown, so that equal origins may be different instances.
    pub fn is_vague(&self) -> bool {
        self.instance.contains("[*]")
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, origins: Vec::new() }
    }
}

impl Value {
    /// The attribute that it was last read from.
    pub fn origin(&self) -> Option<&Origin> {
        self.origins.first()
    }

    /// The value converted to a string, as Terraform converts numbers and bools.
    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) | Data::Number(text) => Some(text),
            Data::Bool(true) => Some("true"),
            Data::Bool(false) => Some("false"),
            _ => None,
        }
    }

    /// The value converted to a bool, as Terraform converts `"true"` and `"false"`.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_str()?.parse().ok()
    }

    /// The value converted to a whole number, as Terraform converts `"22"`.
    pub fn as_integer(&self) -> Option<i64> {
        self.as_str()?.parse().ok()
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[(String, Value)]> {
        match &self.data {
            Data::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The entry `key` of a map.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The elements of a list, and any other value as a list of one. Null has none.
    pub fn items(&self) -> &[Value] {
        match &self.data {
            Data::List(items) => items,
            Data::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_null(&self) -> bool {
        self.data == Data::Null
    }

    /// Whether it may turn out to be null, or is.
    pub fn may_be_null(&self) -> bool {
        matches!(self.data, Data::Unknown | Data::Sensitive | Data::Null | Data::Elements(_))
    }

    /// Whether the value itself is known. Its elements may not be.
    pub fn is_known(&self) -> bool {
        self.as_str().is_some() || matches!(self.data, Data::Null | Data::List(_) | Data::Map(_))
    }
}
