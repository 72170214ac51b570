//! What a plan knows of a value besides its contents: where it was read, and why it is unknown.
//!
//! An unknown value is *known after apply* if it [awaits](Value::awaited) an attribute of a
//! resource. Any other is *unseen*: Terraform may well know it while it plans.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Data, Text, Value};

/// The attribute of a resource or data source that a value was read from.
#[derive(Debug, PartialEq, Eq)]
pub struct Origin {
    /// Such as `module.net["eu"].aws_subnet.private[0]`. A key that is not known is `[*]`.
    pub instance: Text,
    pub type_name: Text,
    pub is_data: bool,
    /// Such as `id` or `identity.0.principal_id`; empty for the whole instance.
    pub attribute: Text,
    /// Where the value came from before, if the attribute is an argument that was given it.
    pub earlier: Option<Arc<Origin>>,
}

impl Origin {
    /// This one, and then the earlier ones.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |origin| origin.earlier.as_deref())
    }

    /// The origin of one of the value's parts.
    pub(crate) fn part(&self, step: &str) -> Arc<Self> {
        let dot = if self.attribute.is_empty() { "" } else { "." };
        Arc::new(Self {
            instance: self.instance.clone(),
            type_name: self.type_name.clone(),
            is_data: self.is_data,
            attribute: format!("{}{dot}{step}", self.attribute).into(),
            earlier: None,
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.attribute.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}", self.instance, self.attribute)
    }
}

/// The known parts of an unknown value. They have their own marks.
#[derive(Clone, Debug, PartialEq)]
pub enum Sketch {
    /// A tuple of the strings that a template joins, of which some are unknown.
    Template(Value),
    /// What `jsonencode` was given.
    Json(Value),
    /// What every element of a collection is like.
    Elements(Value),
}

impl Sketch {
    pub(super) fn parts(&self) -> &Value {
        let (Self::Template(parts) | Self::Json(parts) | Self::Elements(parts)) = self;
        parts
    }
}

/// How much Terraform may know of a value that is known after apply. rlint does not work out what
/// that is, so a test that it could settle is unseen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Insight {
    #[default]
    None,
    /// That it is not null.
    Presence,
    /// That too, and a prefix, a range or bounds on its length.
    Bounds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct History {
    pub origin: Option<Arc<Origin>>,
    pub awaited: Option<Arc<Origin>>,
    pub insight: Insight,
    pub is_not_null: bool,
    pub sketch: Option<Sketch>,
}

impl Value {
    fn amend(mut self, change: impl FnOnce(&mut History)) -> Self {
        change(Arc::make_mut(self.history.get_or_insert_default()));
        self
    }

    /// Where the value was read, if nothing but a conversion has been done to it since.
    pub fn origin(&self) -> Option<&Arc<Origin>> {
        self.history.as_ref()?.origin.as_ref()
    }

    /// Whether it or any part has an origin, or awaits one. Takes constant time.
    pub fn has_history(&self) -> bool {
        self.summary().has_history
    }

    #[must_use]
    pub fn with_origin(self, origin: Option<Arc<Origin>>) -> Self {
        if origin.is_none() { self } else { self.amend(|history| history.origin = origin) }
    }

    /// The attribute that makes the value as a whole known only after apply.
    pub fn awaited(&self) -> Option<&Arc<Origin>> {
        self.history.as_ref()?.awaited.as_ref()
    }

    /// The first part that is known after apply, which may be the value itself.
    pub fn awaiting_part(&self) -> Option<&Self> {
        if !self.summary().has_awaiting {
            return None;
        }
        match self.data() {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                items.iter().find_map(Self::awaiting_part)
            }
            Data::Map(entries) | Data::Object(entries) => {
                entries.values().find_map(Self::awaiting_part)
            }
            _ => Some(self),
        }
    }

    /// Whether the value as a whole is unknown, though Terraform may know it.
    pub fn is_unseen(&self) -> bool {
        !self.is_known() && self.awaited().is_none()
    }

    /// Whether it or any part is unseen. Takes constant time.
    pub fn has_unseen(&self) -> bool {
        self.summary().has_unseen
    }

    pub fn insight(&self) -> Insight {
        self.history.as_ref().map_or(Insight::None, |history| history.insight)
    }

    /// Makes an unknown value known after apply.
    #[must_use]
    pub fn awaiting(self, attribute: &Arc<Origin>, insight: Insight) -> Self {
        if self.is_known() {
            return self;
        }
        self.amend(|history| {
            history.awaited = Some(Arc::clone(attribute));
            history.insight = history.insight.max(insight);
        })
    }

    /// The same, if `cause` is known after apply.
    #[must_use]
    pub fn following(self, cause: &Self, insight: Insight) -> Self {
        match cause.awaited() {
            Some(attribute) => self.awaiting(attribute, insight),
            None => self,
        }
    }

    /// Whether it is certainly not null, known or not.
    pub fn is_not_null(&self) -> bool {
        match self.data() {
            Data::Unknown(_) => self.history.as_ref().is_some_and(|history| history.is_not_null),
            _ => !self.is_null(),
        }
    }

    #[must_use]
    pub fn not_null(self) -> Self {
        self.amend(|history| history.is_not_null = true)
    }

    pub fn sketch(&self) -> Option<&Sketch> {
        self.history.as_ref()?.sketch.as_ref()
    }

    /// Adds `sketch` unless it is very large, since sketches can double at each step.
    #[must_use]
    pub fn sketched(self, sketch: Sketch) -> Self {
        const MAX_WEIGHT: usize = 256 << 10;
        const MAX_DEPTH: usize = 32;
        if sketch.parts().weight() > MAX_WEIGHT || sketch.parts().depth() > MAX_DEPTH {
            return self;
        }
        self.amend(|history| history.sketch = Some(sketch))
    }

    /// Gives the result of a conversion the history of what was converted.
    #[must_use]
    pub(crate) fn with_history_of(mut self, source: &Self) -> Self {
        if source.history.is_some() && self.is_known() == source.is_known() {
            self.history.clone_from(&source.history);
        }
        self
    }

    /// Whether nothing tells the values apart, not even their histories.
    pub fn is_identical(&self, other: &Self) -> bool {
        self == other && self.has_histories_of(other)
    }

    fn has_histories_of(&self, other: &Self) -> bool {
        if self.is_wholly_known() && !self.has_history() && !other.has_history() {
            return true;
        }
        let parts = self.pairs().into_iter().flatten().zip(other.pairs().into_iter().flatten());
        self.history == other.history
            && self
                .sketch()
                .zip(other.sketch())
                .is_none_or(|(own, others)| own.parts().has_histories_of(others.parts()))
            && { parts }.all(|((_, own), (_, others))| own.has_histories_of(others))
    }

    /// A hash that [identical](Self::is_identical) values share. A large value is not read.
    pub fn hash_into(&self, hasher: &mut impl Hasher) {
        const MOST_READ: usize = 16 << 10;
        self.weight().hash(hasher);
        self.origin().or(self.awaited()).map(|origin| &origin.instance).hash(hasher);
        match self.data() {
            _ if self.weight() > MOST_READ => {}
            Data::Bool(value) => value.hash(hasher),
            Data::Number(number) => number.to_i64().hash(hasher),
            Data::String(text) => text.hash(hasher),
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                items.iter().for_each(|item| item.hash_into(hasher));
            }
            Data::Map(entries) | Data::Object(entries) => {
                for (key, value) in entries.iter() {
                    key.hash(hasher);
                    value.hash_into(hasher);
                }
            }
            Data::Null(_) | Data::Unknown(_) => {}
        }
    }
}
