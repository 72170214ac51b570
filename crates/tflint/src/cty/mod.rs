//! Types and values as cty, Terraform's library for them, writes them.

mod marks;
mod types;
mod values;

use terraform::value::{Type, Value};

use crate::wire::messages::{Evaluated, ValueMark};
pub(crate) use types::parse as parse_type;

/// `value` must have been converted to `ty`.
pub(crate) fn encode(value: &Value, ty: &Type) -> Evaluated {
    let mut packed = Vec::new();
    rmpv::encode::write_value(&mut packed, &values::pack(value, ty)).expect("a vector has room");
    Evaluated { value: packed.into(), marks: marks::list(value) }
}

/// Reads a value that carries its own type.
pub(crate) fn decode(mut packed: &[u8], marks: &[ValueMark]) -> Option<Value> {
    let value = values::unpack(&rmpv::decode::read_value(&mut packed).ok()?, &Type::Any)?;
    Some(marks::apply(&value, marks))
}

#[cfg(test)]
mod tests {
    use terraform::value::{Marks, Number};

    use super::*;

    fn number(text: &str) -> Value {
        Number::parse(text).unwrap().into()
    }

    #[test]
    fn a_value_comes_back_with_its_types_and_marks() {
        let secret = Value::from("é").marked(Marks::SENSITIVE);
        let numbers = ["-1", "0.5", "0.1", "1e30", "Inf"].map(number);
        let value = Value::object([
            ("list".into(), Value::list(Type::String, [Value::unknown(Type::String), secret])),
            ("map".into(), Value::map(Type::Bool, [("a".into(), true.into())])),
            ("set".into(), Value::set(Type::Number, [number("2")]).marked(Marks::EPHEMERAL)),
            ("tuple".into(), Value::tuple([Value::NULL, Value::UNKNOWN, Value::null(Type::Bool)])),
            ("numbers".into(), Value::list(Type::Number, numbers)),
        ]);
        let Evaluated { value: packed, marks } = encode(&value, &Type::Any);
        let decoded = decode(&packed, &marks).unwrap();
        assert_eq!(decoded.ty(), value.ty());
        assert_eq!(encode(&decoded, &Type::Any), Evaluated { value: packed, marks: marks.clone() });
        assert_eq!(marks.len(), 2);
    }

    #[test]
    fn what_does_not_fit_its_type_is_refused() {
        let mistyped = [&[0x92, 0xc4, 6][..], b"\"bool\"", &[1]].concat();
        for packed in [&[][..], &[0x92], &[1], &mistyped] {
            assert_eq!(decode(packed, &[]), None, "{packed:?}");
        }
    }
}
