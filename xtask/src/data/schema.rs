//! A provider's schema, as `terraform providers schema -json` prints it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(crate) struct Schema {
    resource_schemas: BTreeMap<String, Entry>,
    data_source_schemas: BTreeMap<String, Entry>,
    ephemeral_resource_schemas: BTreeMap<String, Entry>,
    #[serde(default)]
    resource_identity_schemas: BTreeMap<String, Identity>,
}

#[derive(Deserialize)]
struct Identity {
    attributes: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
pub(crate) struct Entry {
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Block {
    pub attributes: BTreeMap<String, Attribute>,
    pub block_types: BTreeMap<String, NestedBlock>,
    pub deprecated: bool,
}

#[derive(Deserialize)]
pub(crate) struct Attribute {
    /// In cty's JSON notation. Protocol 5, which the three providers speak, has no `nested_type`.
    pub r#type: Value,
    #[serde(default)]
    pub required: bool,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub sensitive: bool,
    #[serde(default)]
    pub write_only: bool,
}

#[derive(Deserialize)]
pub(crate) struct NestedBlock {
    pub block: Block,
    #[serde(default)]
    pub min_items: usize,
}

/// A resource, data source or ephemeral type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TypeName<'a> {
    /// The word that opens its block.
    pub keyword: &'static str,
    pub name: &'a str,
}

impl Schema {
    /// Every type, sorted by keyword and name.
    pub(crate) fn types(&self) -> impl Iterator<Item = (TypeName<'_>, &Block)> {
        [
            ("data", &self.data_source_schemas),
            ("ephemeral", &self.ephemeral_resource_schemas),
            ("resource", &self.resource_schemas),
        ]
        .into_iter()
        .flat_map(|(keyword, entries)| {
            entries.iter().map(move |(name, entry)| (TypeName { keyword, name }, &entry.block))
        })
    }

    /// The types that `keyword` opens.
    pub(crate) fn of_kind(&self, keyword: &str) -> impl Iterator<Item = (&str, &Block)> {
        let types = self.types().filter(move |(name, _)| name.keyword == keyword);
        types.map(|(type_name, block)| (type_name.name, block))
    }

    /// The attributes that tell one resource of a type from all others, if the provider says.
    pub(crate) fn identity(&self, name: &str) -> Option<Vec<&str>> {
        Some(
            self.resource_identity_schemas
                .get(name)?
                .attributes
                .keys()
                .map(String::as_str)
                .collect(),
        )
    }

    pub(crate) fn resource(&self, name: &str) -> Option<&Block> {
        Some(&self.resource_schemas.get(name)?.block)
    }
}

impl Block {
    pub(crate) fn attribute_at(&self, path: &str) -> Option<&Attribute> {
        match path.split_once('.') {
            Some((block, rest)) => self.block_types.get(block)?.block.attribute_at(rest),
            None => self.attributes.get(path),
        }
    }
}

impl Attribute {
    pub(crate) fn is_argument(&self) -> bool {
        self.required || self.optional
    }
}
