//! Functions whose calls are checked, but whose results are not computed here.

use super::prelude::*;

const ANYTHING: Param = ANY.nullable();

pub(super) const FUNCTIONS: &[Function] = &[
    // These differ from run to run.
    Function::new("bcrypt", &[STRING, NUMBER], Kind::String, unknown).requiring(1),
    Function::new("plantimestamp", &[], Kind::String, unknown),
    Function::new("timestamp", &[], Kind::String, unknown),
    Function::new("uuid", &[], Kind::String, unknown),
    // The bytes depend on the choices of Go's compressor.
    Function::new("base64gzip", &[STRING], Kind::String, unknown),
    // Only OpenTofu has these.
    Function::new("base64gunzip", &[STRING], Kind::String, unknown),
    Function::new("cidrcontains", &[STRING, STRING], Kind::Bool, unknown),
    Function::new("urldecode", &[STRING], Kind::String, unknown),
    // The evaluator runs these, since they take expressions.
    Function::new("can", &[ANYTHING], Kind::Bool, unknown),
    Function::new("convert", &[ANYTHING, ANYTHING], Kind::Any, unknown),
    Function::new("try", &[ANYTHING], Kind::Any, unknown).variadic(),
];

pub(super) static PROVIDER_DEFINED: Function =
    Function::new("provider::*", &[ANYTHING], Kind::Any, unknown).requiring(0).variadic();

fn unknown(_: &Call) -> Outcome {
    Err(Inexact)
}
