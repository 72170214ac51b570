//! Terraform's `==`.

use super::{Data, Type, Value};

impl Value {
    /// Whether the values have the same type and contents, or `None` if that depends on something
    /// unknown. Nothing is converted, but all nulls are equal. Marks are ignored.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (&self.data, &other.data) {
            (Data::Null(_), Data::Null(_)) => Some(true),
            (Data::Unknown(_), Data::Unknown(_) | Data::Null(_))
            | (Data::Null(_), Data::Unknown(_)) => None,
            (Data::Null(_), _) | (_, Data::Null(_)) => Some(false),
            (Data::Unknown(ty), _) => may_match(ty, &other.ty()),
            (_, Data::Unknown(ty)) => may_match(ty, &self.ty()),
            (Data::Bool(_) | Data::Number(_) | Data::String(_), _) => Some(self.data == other.data),
            _ if self.is_wholly_known() && other.is_wholly_known() => Some(self.same_known(other)),
            _ => self.equals_partly_known(other),
        }
    }

    fn same_known(&self, other: &Value) -> bool {
        self.clone().deeply_unmarked() == other.clone().deeply_unmarked()
    }

    fn equals_partly_known(&self, other: &Value) -> Option<bool> {
        let all_equal = |pairs: &mut dyn Iterator<Item = (&Value, &Value)>| {
            // The first pair that is not surely equal decides, but only once the types are settled.
            if self.ty().has_any() || other.ty().has_any() {
                return None;
            }
            pairs
                .map(|(left, right)| left.equals(right))
                .find(|equal| *equal != Some(true))
                .unwrap_or(Some(true))
        };
        match (&self.data, &other.data) {
            (Data::List(left), Data::List(right)) | (Data::Tuple(left), Data::Tuple(right))
                if left.len() == right.len() =>
            {
                all_equal(&mut left.iter().zip(right.iter()))
            }
            (Data::Map(left), Data::Map(right)) | (Data::Object(left), Data::Object(right))
                if left.keys().eq(right.keys()) =>
            {
                all_equal(&mut left.values().zip(right.values()))
            }
            (Data::Set(_), Data::Set(_)) => None,
            _ => Some(false),
        }
    }
}

/// An unknown value differs for sure from a known one of another type.
fn may_match(unknown: &Type, known: &Type) -> Option<bool> {
    (unknown != known && !unknown.has_any() && !known.has_any()).then_some(false)
}
