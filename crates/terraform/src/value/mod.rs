//! Terraform's values and types.
//!
//! A [`Value`] is immutable and cheap to clone. It is known, unknown or null, and it or any part
//! of it may carry [`Marks`]. Nothing here prints a value into an error message.

mod budget;
mod collection;
mod convert;
mod equality;
mod error;
mod history;
mod json;
mod marks;
mod number;
mod object_type;
mod set_order;
mod types;
mod unify;

use std::borrow::Cow;
use std::sync::Arc;

use litemap::LiteMap;
use smol_str::SmolStr;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use budget::Budget;
pub(crate) use budget::PaidFor;
use collection::Summary;
pub use collection::{Collection, Entries, Items};
pub use error::{Error, ErrorKind, Result};
use history::History;
pub use history::{Insight, Origin, Sketch};
pub use json::write_json_string;
pub use marks::Marks;
pub use number::{Decimal, Number};
pub use object_type::{Attribute, ObjectType};
pub use types::Type;
pub use unify::unify;

/// Shared text in Unicode normal form C. Make it with [`text`] unless it is known to be normal.
pub type Text = SmolStr;

/// Things in the order of their names. Most objects are small and none changes once it is built,
/// so this is a sorted list. Build it whole: each insertion moves what follows.
pub type ByName<T> = LiteMap<Text, T>;

/// Normalises `string` as Terraform does every string and key.
pub fn text(string: &str) -> Text {
    Text::new(normalized(string))
}

fn normalized(string: &str) -> Cow<'_, str> {
    if string.is_ascii() || is_nfc(string) {
        Cow::Borrowed(string)
    } else {
        Cow::Owned(string.nfc().collect())
    }
}

/// A Terraform value. `==` compares structure, types and marks; [`Value::equals`] is Terraform's.
#[derive(Clone, Debug)]
pub struct Value {
    data: Data,
    marks: Marks,
    history: Option<Arc<History>>,
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.marks == other.marks && self.data == other.data
    }
}

/// What a value holds, apart from its own marks.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Unknown(Type),
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Text),
    List(Items),
    /// Distinct elements in Terraform's order. Their marks are on the set.
    Set(Items),
    Tuple(Items),
    Map(Entries),
    Object(Entries),
}

impl Value {
    /// A value of which not even the type is known.
    pub const UNKNOWN: Self = Self::new(Data::Unknown(Type::Any));
    /// The literal `null`.
    pub const NULL: Self = Self::new(Data::Null(Type::Any));

    const fn new(data: Data) -> Self {
        Self { data, marks: Marks::NONE, history: None }
    }

    pub fn unknown(ty: Type) -> Self {
        Self::new(Data::Unknown(ty))
    }

    pub fn null(ty: Type) -> Self {
        Self::new(Data::Null(ty))
    }

    pub fn string(string: impl AsRef<str>) -> Self {
        Self::new(Data::String(text(string.as_ref())))
    }

    /// A list of `items`, which all have the type `element`.
    pub fn list(element: Type, items: impl IntoIterator<Item = Value>) -> Self {
        Self::new(Data::List(Items::new(element, items.into_iter().collect())))
    }

    /// A set of `items`, which all have the type `element`. They may repeat and be in any order.
    pub fn set(element: Type, items: impl IntoIterator<Item = Value>) -> Self {
        let mut marks = Marks::NONE;
        let unmarked = items.into_iter().map(|item| {
            marks |= item.deep_marks();
            item.deeply_unmarked()
        });
        let items = set_order::arrange(unmarked.collect());
        Self::new(Data::Set(Items::new(element, items))).marked(marks)
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::new(Data::Tuple(Items::new(Type::Any, items.into_iter().collect())))
    }

    /// A map of values that all have the type `element`. The last of equal keys wins.
    pub fn map(element: Type, entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        Self::new(Data::Map(Entries::new(element, entries.into_iter().collect())))
    }

    /// An object. The last of equal keys wins.
    pub fn object(entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        Self::new(Data::Object(Entries::new(Type::Any, entries.into_iter().collect())))
    }

    pub fn data(&self) -> &Data {
        &self.data
    }

    /// The value's type. For tuples and objects this builds it, so prefer matching on `data`.
    pub fn ty(&self) -> Type {
        match &self.data {
            Data::Unknown(ty) | Data::Null(ty) => ty.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) => Type::String,
            Data::List(items) => Type::list(items.element_type().clone()),
            Data::Set(items) => Type::set(items.element_type().clone()),
            Data::Map(entries) => Type::map(entries.element_type().clone()),
            Data::Tuple(items) => Type::tuple(items.iter().map(Value::ty)),
            Data::Object(entries) => {
                Type::object(entries.iter().map(|(name, value)| (name.clone(), value.ty())))
            }
        }
    }

    /// What sort of value this is, for a message: "a string", "an object", "null".
    pub fn describe(&self) -> &'static str {
        match &self.data {
            Data::Unknown(ty) => ty.describe(),
            Data::Null(_) => "null",
            Data::Bool(_) => "a bool",
            Data::Number(_) => "a number",
            Data::String(_) => "a string",
            Data::List(_) => "a list",
            Data::Set(_) => "a set",
            Data::Tuple(_) => "a tuple",
            Data::Map(_) => "a map",
            Data::Object(_) => "an object",
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Whether the value itself is known; its elements may not be.
    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown(_))
    }

    /// Whether no part of the value is unknown. Takes constant time.
    pub fn is_wholly_known(&self) -> bool {
        !self.summary().has_unknown
    }

    /// Whether the value or any part of it is null. Takes constant time.
    pub fn has_null(&self) -> bool {
        self.summary().has_null
    }

    /// About how many bytes the value would fill if no part were shared. Takes constant time.
    /// This is what a walk over the value costs, in the units of a [`Budget`].
    pub fn weight(&self) -> usize {
        self.summary().weight
    }

    /// How many collections deep the value is. Takes constant time.
    pub fn depth(&self) -> usize {
        self.summary().depth.into()
    }

    /// Whether it is heavier or deeper than that.
    pub(crate) fn exceeds(&self, weight: usize, depth: usize) -> bool {
        let summary = self.summary();
        summary.weight > weight || usize::from(summary.depth) > depth
    }

    #[inline]
    fn summary(&self) -> Summary {
        Summary::of(self)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            Data::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        match &self.data {
            Data::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(|text| &**text)
    }

    /// The text of a string that may be shown.
    pub fn as_public_str(&self) -> Option<&str> {
        if self.is_secret() { None } else { self.as_str() }
    }

    pub fn as_text(&self) -> Option<&Text> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    /// The elements of a list, set or tuple. They do not carry the collection's own marks.
    pub fn as_items(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a map or object. They do not carry the collection's own marks.
    pub fn as_entries(&self) -> Option<&ByName<Value>> {
        match &self.data {
            Data::Map(entries) | Data::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The number of elements of a collection. It is not known for a set with unknown elements,
    /// which may turn out to be equal.
    pub fn known_len(&self) -> Option<usize> {
        match &self.data {
            Data::Set(items) if items.len() > 1 && !self.is_wholly_known() => None,
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => Some(items.len()),
            Data::Map(entries) | Data::Object(entries) => Some(entries.len()),
            _ => None,
        }
    }

    /// The keys and elements of a collection as `for` sees them: a set's keys are its elements.
    pub fn pairs(&self) -> Option<impl Iterator<Item = (Value, &Value)>> {
        let (items, entries) = (self.as_items(), self.as_entries());
        if items.is_none() && entries.is_none() {
            return None;
        }
        let is_set = matches!(self.data, Data::Set(_));
        let indexed = items.into_iter().flatten().enumerate();
        let indexed = indexed
            .map(move |(index, item)| (if is_set { item.clone() } else { index.into() }, item));
        let keyed = entries.into_iter().flatten().map(|(key, value)| (key.clone().into(), value));
        Some(indexed.chain(keyed))
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::new(Data::Bool(value))
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::new(Data::Number(number))
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Number::from(integer).into()
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Number::from(count).into()
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::new(Data::String(text))
    }
}

impl From<&str> for Value {
    fn from(string: &str) -> Self {
        Self::string(string)
    }
}

impl From<String> for Value {
    fn from(string: String) -> Self {
        Self::string(string)
    }
}
