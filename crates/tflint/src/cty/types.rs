//! Types as JSON, such as `["list","string"]`.

use serde_json::{Value as Json, json};
use terraform::value::{Attribute, Type, Value, text};

pub(super) fn to_json(ty: &Type) -> Json {
    match ty {
        Type::Any => "dynamic".into(),
        Type::Bool => "bool".into(),
        Type::Number => "number".into(),
        Type::String => "string".into(),
        Type::List(element) => json!(["list", to_json(element)]),
        Type::Set(element) => json!(["set", to_json(element)]),
        Type::Map(element) => json!(["map", to_json(element)]),
        Type::Tuple(elements) => json!(["tuple", Json::from_iter(elements.iter().map(to_json))]),
        Type::Object(attributes) => {
            let types = attributes.iter().map(|(name, it)| (&**name, to_json(&it.ty)));
            json!(["object", Json::from_iter(types)])
        }
    }
}

pub(crate) fn parse(json: &[u8]) -> Option<Type> {
    from_json(&serde_json::from_slice(json).ok()?)
}

fn from_json(json: &Json) -> Option<Type> {
    let (kind, parts) = match json {
        Json::Array(items) => items.split_first()?,
        primitive => (primitive, &[][..]),
    };
    Some(match (kind.as_str()?, parts) {
        ("dynamic", []) => Type::Any,
        ("bool", []) => Type::Bool,
        ("number", []) => Type::Number,
        ("string", []) => Type::String,
        ("list", [element]) => Type::list(from_json(element)?),
        ("set", [element]) => Type::set(from_json(element)?),
        ("map", [element]) => Type::map(from_json(element)?),
        ("tuple", [Json::Array(elements)]) => {
            Type::Tuple(elements.iter().map(from_json).collect::<Option<_>>()?)
        }
        ("object", [Json::Object(attributes), rest @ ..]) => {
            let optional = rest.first().and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
            let attribute = |(name, json): (&String, &Json)| {
                let ty = from_json(json)?;
                let is_optional = optional.iter().any(|it| it == name);
                let default = is_optional.then(|| Value::null(ty.without_optional()));
                Some((text(name), Attribute { ty, default }))
            };
            Type::Object(attributes.iter().map(attribute).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}
