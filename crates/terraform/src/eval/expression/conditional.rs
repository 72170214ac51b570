//! `condition ? then : otherwise`, whose result has a type that fits both branches.

use hcl::{Expr, ExprKind};

use super::failure::Attempt;
use super::{Interpreter, waiting};
use crate::eval::error::At;
use crate::eval::{Error, Result};
use crate::value::{Data, Type, Value, unify};

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn conditional(
        &mut self,
        expr: Expr,
        condition: Expr<'e>,
        branches: [Expr<'e>; 2],
    ) -> Result<Value> {
        let condition = match self.primitive_once_known(condition, &Type::Bool, "a condition") {
            Ok(condition) => condition,
            Err(error) => self.fail(error).map(|()| Value::UNKNOWN)?,
        };
        let then = self.attempt(|this| this.evaluate(branches[0]))?;
        let otherwise = self.attempt(|this| this.evaluate(branches[1]))?;
        let (first, second) = (&then.value, &otherwise.value);
        let marks = condition.marks() | first.marks() | second.marks();
        self.charge(first.weight() + second.weight(), expr)?;
        let ty = match common_type(first, second) {
            Some(ty) => ty,
            None if may_fit(&then, &otherwise) => return Ok(Value::UNKNOWN.marked(marks)),
            None => {
                let (first, second) = (first.describe(), second.describe());
                return Err(Error::invalid(
                    expr,
                    format!("the two results, {first} and {second}, have no type in common"),
                ));
            }
        };
        let may_become_set = self.scope.plans()
            && match condition.as_bool() {
                Some(true) => may_become_set(first, &otherwise, branches[1]),
                Some(false) => may_become_set(second, &then, branches[0]),
                None => false,
            };
        let (chosen, other) = match condition.as_bool() {
            Some(true) => (self.commit(then)?, otherwise.value),
            Some(false) => (self.commit(otherwise)?, then.value),
            None if first.is_null() && second.is_null() => (then.value, otherwise.value),
            None => {
                let result = waiting::choice(&condition, [first, second], Value::unknown(ty));
                return Ok(result.marked(marks));
            }
        };
        if may_become_set {
            return Ok(Value::UNKNOWN.marked(marks));
        }
        if converts_twice(&chosen, &other, &ty) {
            return Ok(Value::unknown(ty).marked(marks));
        }
        Ok(chosen.convert(&ty).at(expr)?.marked(marks))
    }
}

fn common_type(first: &Value, second: &Value) -> Option<Type> {
    let is_bare_null = |value: &Value| value.is_null() && value.marks().is_empty();
    match (first.ty(), second.ty()) {
        (Type::Any, other) if is_bare_null(first) => Some(other),
        (other, Type::Any) if is_bare_null(second) => Some(other),
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        (first, second) => unify([&first, &second]),
    }
}

/// Whether the other branch is unseen and may be a set, to which a chosen tuple would be converted.
fn may_become_set(chosen: &Value, other: &Attempt, written: Expr) -> bool {
    matches!(chosen.data(), Data::Tuple(_))
        && other.failure.is_none()
        && other.value.is_unseen()
        && other.value.ty() == Type::Any
        && !matches!(written.without_parens().kind(), ExprKind::For(_) | ExprKind::Splat { .. })
}

/// Terraform knows the types of resources' attributes, and with those the results may well fit.
fn may_fit(then: &Attempt, otherwise: &Attempt) -> bool {
    let is_vague = |branch: &Attempt| {
        branch.failure.is_none() && !branch.value.is_wholly_known() && branch.value.ty().has_any()
    };
    let (first, second) = (then.value.ty(), otherwise.value.ty());
    first.is_sequence() == second.is_sequence()
        && !first.is_primitive()
        && !second.is_primitive()
        && (is_vague(then) || is_vague(otherwise))
}

/// Whether a tuple or object of mixed parts meets a list or map, and its parts' own common type is
/// not yet the result's. Terraform then skips the first conversion, and often fails in the second.
fn converts_twice(chosen: &Value, other: &Value, result: &Type) -> bool {
    if !matches!(chosen.data(), Data::Tuple(_) | Data::Object(_))
        || !matches!(other.ty(), Type::List(_) | Type::Map(_))
    {
        return false;
    }
    let (ty, mut parts) = (chosen.ty(), Vec::new());
    ty.for_each_part(|part| parts.push(part));
    parts.dedup();
    parts.len() > 1 && unify(parts).is_some_and(|own| Some(&own) != result.element())
}
