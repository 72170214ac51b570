//! A schema in the form that is stored, which the generator builds and merges.

use std::collections::BTreeMap;

use rlint_sdk::schema::TypeKind;
use serde::{Deserialize, Serialize};
use terraform::value::{self, Type};

use crate::model::{Member, Repeat, Shape, Syntax};

/// All the types of a release, or of a major version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Types {
    pub bodies: BTreeMap<(TypeKind, String), Body>,
    /// Whether `bodies` has every type of ephemeral resource. Older sources leave them out.
    pub lists_ephemeral: bool,
}

/// What a type, a nested block or an object holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub fields: BTreeMap<String, Field>,
    /// It may have other fields.
    pub open: bool,
    /// Of a type. That of a nested block is its field's.
    pub deprecation: Option<Deprecation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub syntax: Syntax,
    pub least: usize,
    pub most: Option<usize>,
    pub read_only: bool,
    pub sensitive: bool,
    pub deprecation: Option<Deprecation>,
    pub content: Content,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deprecation {
    /// The major's first release has it too.
    pub from_start: bool,
    pub replacement: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// The source does not say.
    #[default]
    Unknown,
    /// A value that must convert to this type.
    Value(ValueType),
    /// Blocks, or objects that may leave fields out.
    Objects(Repeat, Body),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ValueType {
    Any,
    Bool,
    Number,
    String,
    List(Box<ValueType>),
    Set(Box<ValueType>),
    Map(Box<ValueType>),
    Object(BTreeMap<String, ValueType>),
}

impl Body {
    /// With `first_release`, only what is deprecated from the start counts as deprecated.
    pub(super) fn into_shape(self, first_release: bool) -> Shape {
        let fields = self.fields.into_iter();
        let (deprecated, replacement) = status(self.deprecation, first_release);
        Shape {
            groups: Vec::new(),
            members: fields.map(|(name, it)| (name, it.into_member(first_release))).collect(),
            open: self.open,
            deprecated,
            replacement,
        }
    }
}

impl Field {
    pub fn body(&self) -> Option<&Body> {
        match &self.content {
            Content::Objects(_, body) => Some(body),
            _ => None,
        }
    }

    pub fn body_mut(&mut self) -> Option<&mut Body> {
        match &mut self.content {
            Content::Objects(_, body) => Some(body),
            _ => None,
        }
    }

    fn into_member(self, first_release: bool) -> Member {
        let (deprecated, replacement) = status(self.deprecation, first_release);
        let content = match self.content {
            Content::Unknown => Member::default(),
            Content::Value(ty) => Member::of_type(ty.into()),
            Content::Objects(repeat, body) => {
                let mut shape = body.into_shape(first_release);
                // One finding on a block speaks for all that it holds.
                shape.deprecated = deprecated && self.syntax == Syntax::Block;
                Member { inner: Some((repeat, shape)), ..Member::default() }
            }
        };
        Member {
            syntax: self.syntax,
            least: self.least,
            most: self.most,
            read_only: self.read_only,
            deprecated,
            replacement,
            sensitive: self.sensitive,
            ..content
        }
    }
}

/// Whether something is deprecated, and what replaces it.
fn status(deprecation: Option<Deprecation>, first_release: bool) -> (bool, Option<String>) {
    match deprecation {
        Some(it) if it.from_start || !first_release => (true, it.replacement),
        _ => (false, None),
    }
}

impl From<ValueType> for Type {
    fn from(ty: ValueType) -> Self {
        match ty {
            ValueType::Any => Self::Any,
            ValueType::Bool => Self::Bool,
            ValueType::Number => Self::Number,
            ValueType::String => Self::String,
            ValueType::List(element) => Self::list((*element).into()),
            ValueType::Set(element) => Self::set((*element).into()),
            ValueType::Map(element) => Self::map((*element).into()),
            ValueType::Object(fields) => {
                Self::object(fields.into_iter().map(|(name, ty)| (value::text(&name), ty.into())))
            }
        }
    }
}
