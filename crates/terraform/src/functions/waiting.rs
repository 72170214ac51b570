//! What a plan knows of a function's unknown result.

use super::signature::{Extent, Function};
use crate::value::{Data, Insight, Sketch, Value};

/// Terraform may know their results, or the length of those, before their arguments are known.
const FARSIGHTED: &[&str] =
    &["formatlist", "provider::*", "setproduct", "setunion", "sort", "startswith"];

/// Their results are unknown in Terraform if they are in rlint, once no argument is unseen.
const AS_UNKNOWN_IN_TERRAFORM: &[&str] = &[
    "alltrue",
    "anytrue",
    "coalescelist",
    "flatten",
    "keys",
    "length",
    "merge",
    "regex",
    "regexall",
];

/// They give a part of an argument as it is. Terraform promises that other results are not null.
const PASSING_ON: &[&str] = &[
    "element",
    "lookup",
    "nonsensitive",
    "one",
    "sensitive",
    "tolist",
    "tomap",
    "toset",
    "tostring",
];

/// Terraform knows how their results start.
const WITH_PREFIX: &[&str] = &["format", "jsonencode"];

impl Function {
    /// Adds to the unknown `result` of a call with `args`.
    pub(super) fn explain(&self, args: &[Value], result: Value) -> Value {
        let name = self.name();
        let result = match args {
            [only] if name == "jsonencode" && only.is_known() => {
                result.not_null().sketched(Sketch::Json(only.clone()))
            }
            _ => result,
        };
        if let Some(attribute) = result.awaited().cloned() {
            let insight =
                if PASSING_ON.contains(&name) { Insight::None } else { Insight::Presence };
            return result.awaiting(&attribute, insight);
        }
        let Some(cause) = self.cause(args) else {
            return result;
        };
        let is_bounded = WITH_PREFIX.contains(&name)
            || cause.insight() == Insight::Bounds
            || args.iter().any(|arg| matches!(arg.data(), Data::Set(_)));
        result.following(cause, if is_bounded { Insight::Bounds } else { Insight::Presence })
    }

    /// The part of an argument that keeps the result unknown, whatever the unseen parts are.
    fn cause<'v>(&self, args: &'v [Value]) -> Option<&'v Value> {
        if FARSIGHTED.contains(&self.name()) {
            return None;
        }
        let needed =
            args.iter().enumerate().find_map(|(index, arg)| match self.param(index).known {
                Extent::AllParts => arg.awaiting_part(),
                Extent::Surface => arg.awaited().map(|_| arg),
                Extent::Nothing => None,
            });
        let is_exact = || {
            AS_UNKNOWN_IN_TERRAFORM.contains(&self.name()) && !args.iter().any(Value::has_unseen)
        };
        needed.or_else(|| args.iter().find_map(Value::awaiting_part).filter(|_| is_exact()))
    }
}
