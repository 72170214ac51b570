//! Sensitive and ephemeral marks, which pass from a value to all that is derived from it.

use std::ops::{BitOr, BitOrAssign};

use super::{Data, Entries, Items, Value};

/// A set of marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks(u8);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const SENSITIVE: Self = Self(1);
    pub const EPHEMERAL: Self = Self(2);

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Value {
    /// The marks on the value as a whole.
    pub fn marks(&self) -> Marks {
        self.marks
    }

    /// The marks on the value or any part of it. Takes constant time.
    pub fn deep_marks(&self) -> Marks {
        self.summary().marks
    }

    /// Whether any part is sensitive or ephemeral, so that the value must not be shown.
    pub fn is_secret(&self) -> bool {
        !self.deep_marks().is_empty()
    }

    /// Adds `marks` to the value as a whole.
    #[must_use]
    pub fn marked(mut self, marks: Marks) -> Self {
        self.marks |= marks;
        self
    }

    /// Takes `marks` off the value as a whole; its parts keep theirs.
    #[must_use]
    pub fn without_marks(mut self, marks: Marks) -> Self {
        self.marks = self.marks.without(marks);
        self
    }

    /// Takes all marks off the value as a whole; its parts keep theirs.
    #[must_use]
    pub fn unmarked(mut self) -> Self {
        self.marks = Marks::NONE;
        self
    }

    /// Takes all marks off the value and its parts.
    #[must_use]
    pub fn deeply_unmarked(self) -> Self {
        let value = self.unmarked();
        if value.is_secret() {
            value.map_parts(|part| part.clone().deeply_unmarked())
        } else {
            value
        }
    }

    /// The same collection with each element replaced by one of the same type.
    #[must_use]
    pub fn map_parts(&self, mut replace: impl FnMut(&Value) -> Value) -> Self {
        let mut items = |items: &Items| {
            Items::new(items.element_type().clone(), items.iter().map(&mut replace).collect())
        };
        let data = match &self.data {
            Data::List(list) => Data::List(items(list)),
            Data::Tuple(tuple) => Data::Tuple(items(tuple)),
            Data::Set(set) => {
                return Self::set(set.element_type().clone(), set.iter().map(replace))
                    .marked(self.marks)
                    .with_history_of(self);
            }
            Data::Map(entries) | Data::Object(entries) => {
                let replaced = entries.iter().map(|(key, value)| (key.clone(), replace(value)));
                let replaced = Entries::new(entries.element_type().clone(), replaced.collect());
                if matches!(self.data, Data::Map(_)) {
                    Data::Map(replaced)
                } else {
                    Data::Object(replaced)
                }
            }
            other => other.clone(),
        };
        Self { data, marks: self.marks, history: self.history.clone() }
    }
}
