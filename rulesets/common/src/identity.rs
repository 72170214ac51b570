//! Texts that are equal only for values that are certainly equal, known or not.

use rlint_sdk::plan::{Argument, Data, Value};

use crate::condition::is_empty;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    Absent,
    Text(String),
    /// An attribute of one instance, or a template of those and of text.
    Attribute(String),
    /// An input or a local that is not known.
    Reference(String),
}

impl Identity {
    /// `None` if nothing tells which value it is.
    pub fn of(argument: Option<&Argument>) -> Option<Self> {
        let Some(Argument { value, reference, .. }) = argument else {
            return Some(Self::Absent);
        };
        Self::of_value(value)
            .or_else(|| (!reference.is_empty()).then(|| Self::Reference(reference.clone())))
    }

    pub fn of_value(value: &Value) -> Option<Self> {
        if is_empty(value) {
            return Some(Self::Absent);
        }
        if let Some(text) = value.as_str() {
            return Some(Self::Text(text.into()));
        }
        if let Some(first) = value.origins.last() {
            return (!first.is_vague())
                .then(|| Self::Attribute(format!("{}.{}", first.instance, first.attribute)));
        }
        let Data::Template(pieces) = &value.data else { return None };
        let pieces = pieces.iter().map(|piece| match Self::of_value(piece)? {
            Self::Text(text) => Some(text),
            Self::Attribute(name) => Some(format!("\0{name}\0")),
            _ => None,
        });
        pieces.collect::<Option<String>>().map(Self::Attribute)
    }

    #[must_use]
    pub fn in_any_case(self) -> Self {
        match self {
            Self::Text(text) => Self::Text(text.to_ascii_lowercase()),
            other => other,
        }
    }
}
