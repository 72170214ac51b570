//! A provider's schema, which a plugin serves one type at a time.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::Constraint;

/// The provider that a schema describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProviderInfo {
    /// Such as `hashicorp/aws`.
    pub source: String,
    pub version: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TypeKind {
    /// The provider's own block. Its one type has the provider's name.
    Provider,
    Resource,
    Data,
    Ephemeral,
}

/// Where a ruleset keeps its schema. Nothing is read until the host asks.
#[derive(Clone, Copy)]
pub struct SchemaSource {
    /// Such as `hashicorp/aws`.
    pub source: &'static str,
    pub version: &'static str,
    /// The names of all the types of a kind.
    pub types: fn(TypeKind) -> Vec<String>,
    /// One type's [`BlockSchema`] as JSON, which goes to the host as it is.
    pub json: fn(TypeKind, &str) -> Option<String>,
}

/// A type, or a block nested in one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BlockSchema {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, AttributeSchema>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub blocks: BTreeMap<String, BlockSchema>,
    /// How a nested block repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nesting: Option<Nesting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<u32>,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

/// An argument, or a read-only attribute if it is neither required nor optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AttributeSchema {
    /// The type as `terraform providers schema -json` writes it. Null if `nested` is set.
    #[serde(rename = "type", skip_serializing_if = "serde_json::Value::is_null")]
    pub value_type: serde_json::Value,
    /// The fields of an attribute with a nested type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nested: Option<BlockSchema>,
    #[serde(skip_serializing_if = "Not::not")]
    pub required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub optional: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub computed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub sensitive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub write_only: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    /// What the provider enforces on the value, or on each element of a collection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraint: Option<Constraint>,
    /// For a list or set of objects, what the provider enforces on its fields, by dotted path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub field_constraints: BTreeMap<String, Constraint>,
}
