//! Reads the output of `terraform providers schema -json` into the store's records.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rlint_sdk::schema::{Nesting, TypeKind};
use schema::store::record::{Body, Content, Deprecation, Field, Types, ValueType};
use schema::{Repeat, Syntax};
use serde::Deserialize;
use serde_json::Value as Json;

use super::merge::syntax_of;

pub(super) struct Document {
    pub types: Types,
    /// Everything that is deprecated.
    pub notices: Vec<Notice>,
}

/// A deprecation in the provider's words, which are searched for a name but never stored.
pub(super) struct Notice {
    pub key: (TypeKind, String),
    /// Empty if the type itself is deprecated.
    pub path: Vec<String>,
    pub message: Option<String>,
    pub description: Option<String>,
}

#[derive(Deserialize)]
struct Output {
    provider_schemas: BTreeMap<String, Schemas>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Schemas {
    provider: Entry,
    resource_schemas: BTreeMap<String, Entry>,
    data_source_schemas: BTreeMap<String, Entry>,
    ephemeral_resource_schemas: BTreeMap<String, Entry>,
}

/// A type, a nested block, or the nested type of an attribute.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    block: Part,
    /// A nested type has no `block` around them.
    attributes: BTreeMap<String, Part>,
    nesting_mode: Option<Nesting>,
    min_items: usize,
    max_items: usize,
}

/// A block's content or an attribute.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    attributes: BTreeMap<String, Part>,
    block_types: BTreeMap<String, Entry>,
    r#type: Json,
    nested_type: Option<Box<Entry>>,
    required: bool,
    optional: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
    deprecation_message: Option<String>,
    description: Option<String>,
}

/// Reads the schema of the only provider in `json`, which is called `name`.
pub(super) fn read(json: &str, name: &str) -> Result<Document> {
    let output: Output = serde_json::from_str(json)?;
    let schemas = output.provider_schemas.into_values().next().context("it has no schema")?;
    let kinds = [
        (TypeKind::Provider, BTreeMap::from([(name.into(), schemas.provider)])),
        (TypeKind::Resource, schemas.resource_schemas),
        (TypeKind::Data, schemas.data_source_schemas),
        (TypeKind::Ephemeral, schemas.ephemeral_resource_schemas),
    ];
    let (mut bodies, mut notices) = (BTreeMap::new(), Vec::new());
    for (kind, entries) in kinds {
        for (name, entry) in entries {
            let mut reader = Reader { key: (kind, name), path: Vec::new(), notices: &mut notices };
            let body =
                Body { deprecation: reader.deprecation(&entry.block), ..reader.body(&entry) };
            bodies.insert(reader.key, body);
        }
    }
    Ok(Document { types: Types { bodies, lists_ephemeral: true }, notices })
}

struct Reader<'a> {
    key: (TypeKind, String),
    path: Vec<String>,
    notices: &'a mut Vec<Notice>,
}

impl Reader<'_> {
    fn body(&mut self, entry: &Entry) -> Body {
        let mut body = Body::default();
        for (name, attribute) in entry.block.attributes.iter().chain(&entry.attributes) {
            self.path.push(name.clone());
            body.fields.insert(name.clone(), self.attribute(attribute));
            self.path.pop();
        }
        for (name, block) in &entry.block.block_types {
            self.path.push(name.clone());
            body.fields.insert(name.clone(), self.block(block));
            self.path.pop();
        }
        body
    }

    fn attribute(&mut self, attribute: &Part) -> Field {
        let (syntax, content) = if let Some(nested) = &attribute.nested_type {
            (Syntax::Argument, Content::Objects(nested.nesting_mode.into(), self.body(nested)))
        } else {
            let ty = value_type(&attribute.r#type).unwrap_or(ValueType::Any);
            (syntax_of(&ty), Content::Value(ty))
        };
        Field {
            syntax,
            least: attribute.required.into(),
            most: None,
            read_only: !attribute.required && !attribute.optional,
            sensitive: attribute.sensitive || attribute.write_only,
            deprecation: self.deprecation(attribute),
            content,
        }
    }

    fn block(&mut self, block: &Entry) -> Field {
        let repeat = Repeat::from(block.nesting_mode);
        let most = if repeat == Repeat::Once { 1 } else { block.max_items };
        Field {
            syntax: Syntax::Block,
            least: block.min_items,
            most: Some(most).filter(|&most| most > 0),
            deprecation: self.deprecation(&block.block),
            content: Content::Objects(repeat, self.body(block)),
            ..Field::default()
        }
    }

    fn deprecation(&mut self, part: &Part) -> Option<Deprecation> {
        if !part.deprecated {
            return None;
        }
        self.notices.push(Notice {
            key: self.key.clone(),
            path: self.path.clone(),
            message: part.deprecation_message.clone(),
            description: part.description.clone(),
        });
        Some(Deprecation::default())
    }
}

fn value_type(json: &Json) -> Option<ValueType> {
    let inner = || value_type(&json[1]).map(Box::new);
    match json.as_str().or_else(|| json[0].as_str())? {
        "string" => Some(ValueType::String),
        "number" => Some(ValueType::Number),
        "bool" => Some(ValueType::Bool),
        "dynamic" => Some(ValueType::Any),
        "list" => inner().map(ValueType::List),
        "set" => inner().map(ValueType::Set),
        "map" => inner().map(ValueType::Map),
        // A third part lists optional fields, which a `ValueType` cannot have.
        "object" if json[2].is_null() => {
            let fields = json[1].as_object()?.iter();
            let fields = fields.map(|(name, ty)| Some((name.clone(), value_type(ty)?)));
            fields.collect::<Option<_>>().map(ValueType::Object)
        }
        _ => None,
    }
}
