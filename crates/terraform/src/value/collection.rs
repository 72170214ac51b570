//! The shared contents of collections, with what is true of all their parts.

use std::ops::Deref;
use std::sync::Arc;

use super::{Budget, ByName, Data, History, Marks, Type, Value};

/// The elements of a list, set or tuple.
pub type Items = Collection<Vec<Value>>;
/// The entries of a map or object, in the order of their keys.
pub type Entries = Collection<ByName<Value>>;

/// Contents that clones share. It dereferences to them.
#[derive(Clone, Debug)]
pub struct Collection<Contents>(Arc<Shared<Contents>>);

#[derive(Debug)]
struct Shared<Contents> {
    element: Type,
    summary: Summary,
    contents: Contents,
}

impl<Contents> Collection<Contents> {
    /// The type of every element; `Any` for a tuple or object.
    pub fn element_type(&self) -> &Type {
        &self.0.element
    }
}

impl Items {
    pub(super) fn new(element: Type, contents: Vec<Value>) -> Self {
        let summary = Summary::around(contents.iter().map(|item| (0, item)), &element);
        Self(Arc::new(Shared { element, summary, contents }))
    }
}

impl Entries {
    pub(super) fn new(element: Type, contents: ByName<Value>) -> Self {
        let summary =
            Summary::around(contents.iter().map(|(key, value)| (key.len(), value)), &element);
        Self(Arc::new(Shared { element, summary, contents }))
    }
}

impl<Contents> Deref for Collection<Contents> {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0.contents
    }
}

impl<Contents: PartialEq> PartialEq for Collection<Contents> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.element == other.0.element && self.0.contents == other.0.contents)
    }
}

/// Facts about a value and all its parts. They are kept with each collection, because parts are
/// shared: forty locals that each repeat the last twice would take a walk of 2⁴⁰ steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub weight: usize,
    pub depth: u16,
    pub marks: Marks,
    pub has_unknown: bool,
    pub has_null: bool,
    pub has_unseen: bool,
    /// Whether a part is known after apply.
    pub has_awaiting: bool,
    pub has_history: bool,
}

impl Summary {
    const LEAF: Self = Self {
        weight: Budget::ELEMENT,
        depth: 0,
        marks: Marks::NONE,
        has_unknown: false,
        has_null: false,
        has_unseen: false,
        has_awaiting: false,
        has_history: false,
    };

    #[inline]
    pub(super) fn of(value: &Value) -> Self {
        let mut summary = match &value.data {
            Data::Unknown(ty) => Self { has_unknown: true, has_unseen: true, ..Self::of_type(ty) },
            Data::Null(ty) => Self { has_null: true, ..Self::of_type(ty) },
            Data::Bool(_) => Self::LEAF,
            Data::Number(number) => {
                Self { weight: Budget::ELEMENT + number.weight(), ..Self::LEAF }
            }
            Data::String(text) => Self { weight: Budget::ELEMENT + text.len(), ..Self::LEAF },
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => items.0.summary,
            Data::Map(entries) | Data::Object(entries) => entries.0.summary,
        };
        if let Some(history) = &value.history {
            summary.add(history);
        }
        Self { marks: summary.marks | value.marks, ..summary }
    }

    fn add(&mut self, history: &History) {
        self.has_history |= history.origin.is_some() || history.awaited.is_some();
        if history.awaited.is_some() {
            (self.has_awaiting, self.has_unseen) = (true, false);
        }
        if let Some(sketch) = &history.sketch {
            let parts = Self::of(sketch.parts());
            self.weight = self.weight.saturating_add(parts.weight);
            self.depth = self.depth.max(parts.depth.saturating_add(1));
            self.has_history |= parts.has_history;
        }
    }

    /// A value without parts still weighs what its type does, which can double just as well.
    #[inline]
    fn of_type(ty: &Type) -> Self {
        match ty {
            Type::Any | Type::Bool | Type::Number | Type::String => Self::LEAF,
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                Self::of_types([&**element])
            }
            Type::Tuple(elements) => Self::of_types(elements.iter()),
            Type::Object(attributes) => attributes.summary(),
        }
    }

    /// That of a type with these parts.
    pub(super) fn of_types<'a>(parts: impl IntoIterator<Item = &'a Type>) -> Self {
        let mut summary = Self::LEAF;
        for part in parts {
            summary.include(0, Self::of_type(part));
        }
        summary
    }

    fn around<'a>(parts: impl Iterator<Item = (usize, &'a Value)>, element: &Type) -> Self {
        let mut summary = Self::LEAF;
        parts.for_each(|(key_length, part)| summary.include(key_length, Self::of(part)));
        if summary.depth == 0 {
            summary.include(0, Self::of_type(element));
        }
        summary
    }

    fn include(&mut self, key_length: usize, part: Self) {
        self.weight = self.weight.saturating_add(key_length).saturating_add(part.weight);
        self.depth = self.depth.max(part.depth.saturating_add(1));
        self.marks |= part.marks;
        self.has_unknown |= part.has_unknown;
        self.has_null |= part.has_null;
        self.has_unseen |= part.has_unseen;
        self.has_awaiting |= part.has_awaiting;
        self.has_history |= part.has_history;
    }
}
