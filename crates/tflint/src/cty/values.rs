//! Values as `MessagePack`, where the type says how to read them.

use rmpv::Value as Packed;
use terraform::value::{Data, Number, Type, Value, text};

use super::types;

/// Where `ty` is `any`, the value goes with its own type.
pub(super) fn pack(value: &Value, ty: &Type) -> Packed {
    if *ty == Type::Any {
        let own = value.ty();
        if own != Type::Any {
            let described = types::to_json(&own).to_string().into_bytes();
            return Packed::Array(vec![Packed::Binary(described), pack(value, &own)]);
        }
    }
    match value.data() {
        Data::Unknown(_) => Packed::Ext(0, vec![0]),
        Data::Null(_) => Packed::Nil,
        Data::Bool(bool) => (*bool).into(),
        Data::Number(number) => pack_number(number),
        Data::String(text) => (&**text).into(),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
            let item = |(index, item)| pack(item, item_type(ty, index).unwrap_or(&Type::Any));
            Packed::Array(items.iter().enumerate().map(item).collect())
        }
        Data::Map(entries) | Data::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| {
                ((&**key).into(), pack(value, entry_type(ty, key).unwrap_or(&Type::Any)))
            });
            Packed::Map(entries.collect())
        }
    }
}

/// A number that neither an integer nor a float holds exactly goes as text.
fn pack_number(number: &Number) -> Packed {
    if let Some(integer) = number.to_i64() {
        return integer.into();
    }
    let float = number.to_f64();
    let is_exact = Number::from_f64(float).is_ok_and(|it| it.compare(number).is_eq());
    if number.is_infinite() || (is_exact && !number.is_integer()) {
        float.into()
    } else {
        number.to_string().into()
    }
}

pub(super) fn unpack(packed: &Packed, ty: &Type) -> Option<Value> {
    Some(match (packed, ty) {
        // Other extensions than 0 are unknown values with refinements, which rlint does not keep.
        (Packed::Ext(..), _) => Value::unknown(ty.clone()),
        (Packed::Nil, _) => Value::null(ty.clone()),
        (Packed::Array(pair), Type::Any) => {
            let [described, value] = &pair[..] else {
                return None;
            };
            unpack(value, &types::parse(described.as_slice()?)?)?
        }
        (Packed::Boolean(bool), Type::Bool) => (*bool).into(),
        (Packed::String(text), Type::String) => text.as_str()?.into(),
        (Packed::String(digits), Type::Number) => Number::parse(digits.as_str()?).ok()?.into(),
        (Packed::Integer(integer), Type::Number) => {
            Number::parse(&integer.to_string()).ok()?.into()
        }
        (_, Type::Number) => Number::from_f64(packed.as_f64()?).ok()?.into(),
        (Packed::Array(items), _) => {
            let item = |(index, item)| unpack(item, item_type(ty, index)?);
            let items: Vec<_> = items.iter().enumerate().map(item).collect::<Option<_>>()?;
            match ty {
                Type::List(element) => Value::list((**element).clone(), items),
                Type::Set(element) => Value::set((**element).clone(), items),
                _ => Value::tuple(items),
            }
        }
        (Packed::Map(entries), _) => {
            let entry = |(key, value): &(Packed, Packed)| {
                let key = text(key.as_str()?);
                let value = unpack(value, entry_type(ty, &key)?)?;
                Some((key, value))
            };
            let entries: Vec<_> = entries.iter().map(entry).collect::<Option<_>>()?;
            match ty {
                Type::Map(element) => Value::map((**element).clone(), entries),
                _ => Value::object(entries),
            }
        }
        _ => return None,
    })
}

fn item_type(ty: &Type, index: usize) -> Option<&Type> {
    match ty {
        Type::Tuple(elements) => elements.get(index),
        _ => ty.element(),
    }
}

fn entry_type<'t>(ty: &'t Type, key: &str) -> Option<&'t Type> {
    match ty {
        Type::Object(attributes) => attributes.get(key).map(|attribute| &attribute.ty),
        _ => ty.element(),
    }
}
