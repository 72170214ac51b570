//! YAML. Terraform's reader and writer descend from libyaml, as does the crate used here, so the
//! two agree on syntax and layout where a YAML 1.2 library would not.

mod decode;
mod encode;
mod scalar;

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("yamldecode", &[STRING], Kind::Any, decode::yamldecode),
    Function::new("yamlencode", &[ANY.nullable()], Kind::String, encode::yamlencode),
];
