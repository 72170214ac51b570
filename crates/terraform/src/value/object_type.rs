//! The attributes of an object type, with what is true of them all.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::{ByName, Summary, Text, Type, Value};

/// An attribute of an object type.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub ty: Type,
    /// What stands in for an absent or null value; it is null for `optional()` without a default.
    /// `None` makes the attribute required.
    pub default: Option<Value>,
}

/// Attributes that clones share. It dereferences to them.
#[derive(Clone)]
pub struct ObjectType(Arc<Shared>);

/// A variable's type may have hundreds of attributes, and every null or unknown value of it would
/// otherwise take a walk over them.
struct Shared {
    attributes: ByName<Attribute>,
    summary: Summary,
    has_any: bool,
    has_optional: bool,
    without_optional: OnceLock<Type>,
}

impl ObjectType {
    pub(super) fn summary(&self) -> Summary {
        self.0.summary
    }

    pub(super) fn has_any(&self) -> bool {
        self.0.has_any
    }

    pub(super) fn has_optional(&self) -> bool {
        self.0.has_optional
    }

    pub(super) fn without_optional(&self) -> Type {
        if !self.has_optional() {
            return Type::Object(self.clone());
        }
        let required = self.iter().map(|(name, it)| (name.clone(), it.ty.without_optional()));
        self.0.without_optional.get_or_init(|| Type::object(required)).clone()
    }
}

impl From<ByName<Attribute>> for ObjectType {
    fn from(attributes: ByName<Attribute>) -> Self {
        let all = attributes.values();
        Self(Arc::new(Shared {
            summary: Summary::of_types(all.clone().map(|it| &it.ty)),
            has_any: all.clone().any(|it| it.ty.has_any()),
            has_optional: all.clone().any(|it| it.default.is_some() || it.ty.has_optional()),
            without_optional: OnceLock::new(),
            attributes,
        }))
    }
}

impl FromIterator<(Text, Attribute)> for ObjectType {
    fn from_iter<All: IntoIterator<Item = (Text, Attribute)>>(attributes: All) -> Self {
        ByName::from_iter(attributes).into()
    }
}

impl Deref for ObjectType {
    type Target = ByName<Attribute>;

    fn deref(&self) -> &Self::Target {
        &self.0.attributes
    }
}

impl PartialEq for ObjectType {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl fmt::Debug for ObjectType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.attributes.fmt(f)
    }
}
