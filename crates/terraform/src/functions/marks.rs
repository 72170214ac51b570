//! Sensitive and ephemeral values.

use super::prelude::*;
use crate::value::Marks;

const VALUE: &[Param] = &[ANY.untouched()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("ephemeralasnull", VALUE, Kind::Any, ephemeralasnull),
    Function::new("issensitive", VALUE, Kind::Bool, issensitive),
    Function::new("nonsensitive", VALUE, Kind::Any, |call| {
        Ok(call.args[0].clone().without_marks(Marks::SENSITIVE))
    }),
    Function::new("sensitive", VALUE, Kind::Any, |call| {
        Ok(call.args[0].clone().marked(Marks::SENSITIVE))
    }),
];

fn issensitive(call: &Call) -> Outcome {
    let value = &call.args[0];
    let is_sensitive = value.marks().contains(Marks::SENSITIVE);
    // An unknown value may yet turn out to be sensitive.
    if is_sensitive || value.is_known() { Ok(is_sensitive.into()) } else { Err(Inexact) }
}

fn ephemeralasnull(call: &Call) -> Outcome {
    call.charge(call.args[0].weight())?;
    Ok(without_ephemeral_parts(&call.args[0]))
}

fn without_ephemeral_parts(value: &Value) -> Value {
    if !value.marks().contains(Marks::EPHEMERAL) {
        return value.map_parts(without_ephemeral_parts);
    }
    let blank = if value.is_known() { Value::null(value.ty()) } else { Value::unknown(value.ty()) };
    blank.marked(value.marks().without(Marks::EPHEMERAL))
}
