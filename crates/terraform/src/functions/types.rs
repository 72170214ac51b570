//! Explicit conversions.

use super::prelude::*;

const VALUE: &[Param] = &[ANY.untouched()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("tobool", VALUE, Kind::Bool, |call| convert(call, Type::Bool)),
    Function::new("tolist", VALUE, Kind::List(&Kind::Any), |call| {
        convert(call, Type::list(Type::Any))
    }),
    Function::new("tomap", VALUE, Kind::Map(&Kind::Any), |call| {
        convert(call, Type::map(Type::Any))
    }),
    Function::new("tonumber", VALUE, Kind::Number, |call| convert(call, Type::Number)),
    Function::new("toset", VALUE, Kind::Set(&Kind::Any), |call| {
        convert(call, Type::set(Type::Any))
    }),
    Function::new("tostring", VALUE, Kind::String, |call| convert(call, Type::String)),
];

fn convert(call: &Call, to: Type) -> Outcome {
    call.charge(call.args[0].weight())?;
    let converted = call.args[0].convert(&to)?;
    // Terraform forgets the element type of an unknown argument.
    if converted.is_known() {
        return Ok(converted);
    }
    Ok(Value::unknown(to).marked(converted.marks()).with_history_of(&converted))
}
