//! The forms in which a rule is given an argument's value.

use diagnostic::secrets;
use terraform::value::{Data, Marks, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum View {
    AsItIs,
    /// Each null is unknown. What fails as it is, but not so, fails only because of a null.
    WithoutNulls,
    /// Each secret is unknown, so that not even `nonsensitive` brings it into a message.
    Public,
    /// The same, and null is that word.
    PublicWithNullAsText,
}

fn secret() -> Value {
    Value::UNKNOWN.marked(Marks::SENSITIVE)
}

impl View {
    pub(super) fn null(self) -> Value {
        match self {
            Self::AsItIs | Self::Public => Value::NULL,
            Self::WithoutNulls => Value::UNKNOWN,
            Self::PublicWithNullAsText => "null".into(),
        }
    }

    /// `is_secret` says what the value's marks may not.
    pub(super) fn apply(self, value: &Value, is_secret: bool) -> Value {
        match self {
            // A null list may not be splatted, while a bare null may.
            _ if value.is_null() => self.null(),
            Self::AsItIs => value.clone(),
            Self::WithoutNulls => without_nulls(value),
            Self::Public | Self::PublicWithNullAsText if is_secret => secret(),
            Self::Public | Self::PublicWithNullAsText => without_secrets(value),
        }
    }
}

fn without_nulls(value: &Value) -> Value {
    if value.is_null() {
        return Value::unknown(value.ty());
    }
    if value.has_null() { value.map_parts(without_nulls) } else { value.clone() }
}

fn without_secrets(value: &Value) -> Value {
    match value.data() {
        _ if !value.marks().is_empty() => secret(),
        Data::String(text) if secrets::login_in_url(text) => secret(),
        Data::Map(entries) | Data::Object(entries) => {
            let public = entries.iter().map(|(key, entry)| {
                let is_secret = entry.as_str().is_some() && secrets::may_name_credential(key);
                (key.clone(), if is_secret { secret() } else { without_secrets(entry) })
            });
            Value::object(public).with_origin(value.origin().cloned())
        }
        // Its elements may no longer have one type.
        Data::List(items) => {
            Value::tuple(items.iter().map(without_secrets)).with_origin(value.origin().cloned())
        }
        _ => value.map_parts(without_secrets),
    }
}
