//! The part of a schema that can be filled in, and the smallest bodies that reach into it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::data::schema::Block;

/// A block, or an object that is written like one.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub arguments: BTreeMap<String, Argument>,
    pub children: BTreeMap<String, Form>,
    /// Names without which Terraform refuses the body before the provider sees it.
    mandatory: BTreeSet<String>,
    min_items: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Argument {
    pub scalar: Scalar,
    collection: Option<Collection>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scalar {
    String,
    Number,
    Bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Collection {
    Sequence,
    Map,
}

impl Argument {
    /// Whether the provider may have a list, range or length for it or for its elements.
    pub(super) fn may_be_limited(self) -> bool {
        self.scalar != Scalar::Bool && self.collection != Some(Collection::Map)
    }

    fn holding(self, value: Value) -> Value {
        match self.collection {
            None => value,
            Some(Collection::Sequence) => json!([value]),
            Some(Collection::Map) => json!({ "key": value }),
        }
    }
}

impl Form {
    pub(super) fn of(block: &Block) -> Self {
        let mut form = Self::default();
        for (name, attribute) in &block.attributes {
            if attribute.is_argument() {
                form.add(name, &attribute.r#type);
            }
            if attribute.required {
                form.mandatory.insert(name.clone());
            }
        }
        for (name, nested) in &block.block_types {
            let child = Self { min_items: nested.min_items, ..Self::of(&nested.block) };
            form.children.insert(name.clone(), child);
        }
        form
    }

    fn add(&mut self, name: &str, r#type: &Value) {
        let (collection, element) = match r#type[0].as_str() {
            Some("list" | "set") => (Some(Collection::Sequence), &r#type[1]),
            Some("map") => (Some(Collection::Map), &r#type[1]),
            _ => (None, r#type),
        };
        let scalar = match element.as_str() {
            Some("string") => Scalar::String,
            Some("number") => Scalar::Number,
            Some("bool") => Scalar::Bool,
            _ => {
                if let (Some(Collection::Sequence), Some(fields)) =
                    (collection, element[1].as_object())
                {
                    let mut object = Self::default();
                    for (field, r#type) in fields {
                        object.add(field, r#type);
                        object.mandatory.insert(field.clone());
                    }
                    self.children.insert(name.to_owned(), object);
                }
                return;
            }
        };
        self.arguments.insert(name.to_owned(), Argument { scalar, collection });
    }

    /// How many blocks it has, itself included.
    pub(super) fn size(&self) -> usize {
        1 + self.children.values().map(Self::size).sum::<usize>()
    }

    /// The smallest body that Terraform passes on.
    ///
    /// Required arguments are null: the provider skips a block that holds an unknown value.
    pub(super) fn blank(&self) -> Value {
        let nulls = self.mandatory.iter().map(|name| (name.clone(), Value::Null));
        let blocks = self.children.iter().filter(|(_, child)| child.min_items > 0);
        let blocks =
            blocks.map(|(name, child)| (name.clone(), vec![child.blank(); child.min_items].into()));
        Value::Object(nulls.chain(blocks).collect())
    }

    /// Opens the blocks along `path` in `body`, and gives the argument at its end `value`.
    pub(super) fn fill(&self, body: &mut Value, path: &[impl AsRef<str>], value: Value) {
        let Some((name, rest)) = path.split_first() else {
            return;
        };
        let name = name.as_ref();
        if let Some(argument) = self.arguments.get(name) {
            body[name] = argument.holding(value);
        } else if let Some(child) = self.children.get(name) {
            if body[name].is_null() {
                body[name] = json!([child.blank()]);
            }
            child.fill(&mut body[name][0], rest, value);
        }
    }
}
