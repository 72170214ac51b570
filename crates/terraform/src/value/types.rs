//! Types, and type constraints, which may also hold `any` and `optional()`.

use std::fmt;
use std::sync::Arc;

use super::{Attribute, ObjectType, Text};

/// A type or a constraint. The type of a value never has optional attributes.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// As a constraint, anything; as the type of a null, unknown or empty value, not yet decided.
    Any,
    Bool,
    Number,
    String,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<[Type]>),
    Object(ObjectType),
}

impl Type {
    pub fn list(element: Type) -> Self {
        Self::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Self {
        Self::Set(Arc::new(element))
    }

    pub fn map(element: Type) -> Self {
        Self::Map(Arc::new(element))
    }

    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        Self::Tuple(elements.into_iter().collect())
    }

    /// An object type whose attributes are all required.
    pub fn object(attributes: impl IntoIterator<Item = (Text, Type)>) -> Self {
        let attributes =
            attributes.into_iter().map(|(name, ty)| (name, Attribute { ty, default: None }));
        Self::Object(attributes.collect())
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    /// Whether this is a list, set or tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// Calls `visit` with the type of each element or attribute.
    pub fn for_each_part<'a>(&'a self, mut visit: impl FnMut(&'a Type)) {
        match self {
            Self::Any | Self::Bool | Self::Number | Self::String => {}
            Self::List(element) | Self::Set(element) | Self::Map(element) => visit(element),
            Self::Tuple(elements) => elements.iter().for_each(visit),
            Self::Object(attributes) => {
                attributes.values().for_each(|attribute| visit(&attribute.ty));
            }
        }
    }

    /// Whether `any` occurs at any depth.
    pub fn has_any(&self) -> bool {
        match self {
            Self::Any => true,
            Self::Tuple(elements) => elements.iter().any(Self::has_any),
            Self::Object(attributes) => attributes.has_any(),
            _ => self.element().is_some_and(Self::has_any),
        }
    }

    /// Whether `optional()` occurs at any depth.
    pub(super) fn has_optional(&self) -> bool {
        match self {
            Self::Tuple(elements) => elements.iter().any(Self::has_optional),
            Self::Object(attributes) => attributes.has_optional(),
            _ => self.element().is_some_and(Self::has_optional),
        }
    }

    /// The type of the values that fit this constraint: no attribute is optional.
    #[must_use]
    pub fn without_optional(&self) -> Self {
        match self {
            _ if !self.has_optional() => self.clone(),
            Self::Any | Self::Bool | Self::Number | Self::String => self.clone(),
            Self::List(element) => Self::list(element.without_optional()),
            Self::Set(element) => Self::set(element.without_optional()),
            Self::Map(element) => Self::map(element.without_optional()),
            Self::Tuple(elements) => Self::tuple(elements.iter().map(Self::without_optional)),
            Self::Object(attributes) => attributes.without_optional(),
        }
    }

    /// What sort of type this is, for a message: "a string", "an object".
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Tuple(_) => "a tuple",
            Self::Object(_) => "an object",
        }
    }
}

/// Writes the type as a `variable` block would, without defaults.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(elements) => {
                let elements: Vec<_> = elements.iter().map(Self::to_string).collect();
                write!(f, "tuple([{}])", elements.join(", "))
            }
            Self::Object(attributes) => {
                let written = |(name, Attribute { ty, default }): (&Text, &Attribute)| match default
                {
                    Some(_) => format!("{name} = optional({ty})"),
                    None => format!("{name} = {ty}"),
                };
                let attributes: Vec<_> = attributes.iter().map(written).collect();
                write!(f, "object({{{}}})", attributes.join(", "))
            }
        }
    }
}
