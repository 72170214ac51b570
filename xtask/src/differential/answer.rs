//! What an expression comes to, in a form that both programs can give.

use std::fmt;

use terraform::value::{Marks, Type, Value, text};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    Error,
    /// Some part of the value is unknown.
    Unknown,
    /// Some part of the value is ephemeral, so the console does not print it.
    Ephemeral,
    Value {
        json: String,
        /// As the console's `type` prints it, without white space.
        ty: String,
        /// Whether any part is.
        sensitive: bool,
    },
}

impl Answer {
    pub(super) fn of(value: &Value) -> Self {
        if !value.is_wholly_known() {
            return Self::Unknown;
        }
        let Ok(json) = value.to_json() else {
            return Self::Value {
                json: "infinite".to_owned(),
                ty: type_text(&value.ty()),
                sensitive: false,
            };
        };
        if value.deep_marks().contains(Marks::EPHEMERAL) {
            return Self::Ephemeral;
        }
        Self::Value {
            json: text(&json).to_string(),
            ty: type_text(&value.ty()),
            sensitive: value.deep_marks().contains(Marks::SENSITIVE),
        }
    }
}

fn type_text(ty: &Type) -> String {
    let text = match ty {
        Type::Any => "dynamic".to_owned(),
        Type::Bool | Type::Number | Type::String => ty.to_string(),
        Type::List(element) => format!("list({})", type_text(element)),
        Type::Set(element) => format!("set({})", type_text(element)),
        Type::Map(element) => format!("map({})", type_text(element)),
        Type::Tuple(elements) => format!(
            "tuple([{}])",
            elements.iter().map(|element| type_text(element) + ",").collect::<String>()
        ),
        Type::Object(attributes) => {
            let attributes = attributes
                .iter()
                .map(|(name, attribute)| format!("{name}:{},", type_text(&attribute.ty)));
            format!("object({{{}}})", attributes.collect::<String>())
        }
    };
    text.split_whitespace().collect()
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Error => f.write_str("an error"),
            Self::Unknown => f.write_str("unknown"),
            Self::Ephemeral => f.write_str("ephemeral"),
            Self::Value { json, ty, sensitive } => {
                write!(f, "{json:.300} : {ty:.300}{}", if *sensitive { ", sensitive" } else { "" })
            }
        }
    }
}
