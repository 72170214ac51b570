//! Reads the output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rlint_sdk::schema::{AttributeSchema, BlockSchema, Nesting, TypeKind};
use serde::Deserialize;

use crate::provider::{Provider, Source};

/// The providers in the file called `name`, or why it is of no use.
pub fn read_document(name: &str, text: &str) -> Result<Vec<Provider>, String> {
    let document: Document = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("it does not fit at line {}", error.line()))?;
    if document.provider_schemas.is_empty() {
        return Err("it has no `provider_schemas`".into());
    }
    let provider = |(address, schemas): (String, ProviderSchemas)| {
        let types = Arc::new(Types::new(&address, schemas));
        Provider::given(&address, name.into(), types)
    };
    Ok(document.provider_schemas.into_iter().map(provider).collect())
}

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    provider_schemas: BTreeMap<String, ProviderSchemas>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderSchemas {
    provider: Option<Entry>,
    resource_schemas: BTreeMap<String, Entry>,
    data_source_schemas: BTreeMap<String, Entry>,
    ephemeral_resource_schemas: BTreeMap<String, Entry>,
}

/// A type, a nested block, or the nested type of an attribute.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    block: Body,
    /// A nested type has no `block` around them.
    attributes: BTreeMap<String, Attribute>,
    nesting_mode: Option<Nesting>,
    min_items: u32,
    max_items: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Body {
    attributes: BTreeMap<String, Attribute>,
    block_types: BTreeMap<String, Entry>,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    r#type: serde_json::Value,
    nested_type: Option<Entry>,
    required: bool,
    optional: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

/// The types of one provider, by kind and name.
struct Types(BTreeMap<TypeKind, BTreeMap<String, Entry>>);

impl Types {
    fn new(address: &str, schemas: ProviderSchemas) -> Self {
        let name = address.rsplit('/').next().unwrap_or(address);
        let own_block = schemas.provider.map(|entry| (name.to_lowercase(), entry));
        Self(BTreeMap::from([
            (TypeKind::Provider, own_block.into_iter().collect()),
            (TypeKind::Resource, schemas.resource_schemas),
            (TypeKind::Data, schemas.data_source_schemas),
            (TypeKind::Ephemeral, schemas.ephemeral_resource_schemas),
        ]))
    }
}

impl Source for Types {
    fn type_names(&self, kind: TypeKind) -> Result<Vec<String>, String> {
        Ok(self.0[&kind].keys().cloned().collect())
    }

    fn schema(&self, kind: TypeKind, name: &str) -> Result<Option<BlockSchema>, String> {
        Ok(self.0[&kind].get(name).map(Entry::to_schema))
    }
}

impl Entry {
    fn to_schema(&self) -> BlockSchema {
        let attributes = self.block.attributes.iter().chain(&self.attributes);
        let blocks = self.block.block_types.iter();
        BlockSchema {
            attributes: (attributes.map(|(name, it)| (name.clone(), it.to_schema()))).collect(),
            blocks: (blocks.map(|(name, it)| (name.clone(), it.to_schema()))).collect(),
            nesting: self.nesting_mode,
            min_items: Some(self.min_items),
            max_items: Some(self.max_items).filter(|&most| most > 0),
            deprecated: self.block.deprecated,
        }
    }
}

impl Attribute {
    fn to_schema(&self) -> AttributeSchema {
        AttributeSchema {
            value_type: self.r#type.clone(),
            nested: self.nested_type.as_ref().map(Entry::to_schema),
            required: self.required,
            optional: self.optional,
            sensitive: self.sensitive,
            write_only: self.write_only,
            deprecated: self.deprecated,
            ..AttributeSchema::default()
        }
    }
}
