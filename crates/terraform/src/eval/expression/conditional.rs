//! `condition ? then : otherwise`, whose result has a type that fits both branches.

use hcl::Expr;

use super::Interpreter;
use super::failure::Attempt;
use crate::eval::error::At;
use crate::eval::{Error, Result};
use crate::value::{Type, Value, unify};

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn conditional(
        &mut self,
        expr: Expr,
        condition: Expr<'e>,
        branches: [Expr<'e>; 2],
    ) -> Result<Value> {
        let condition = self.primitive_once_known(condition, &Type::Bool, "a condition")?;
        let then = self.attempt(|this| this.evaluate(branches[0]))?;
        let otherwise = self.attempt(|this| this.evaluate(branches[1]))?;
        let (first, second) = (&then.value, &otherwise.value);
        let marks = condition.marks() | first.marks() | second.marks();
        self.charge(first.weight() + second.weight(), expr)?;
        let ty = common_type(&then, &otherwise).ok_or_else(|| {
            let (first, second) = (first.describe(), second.describe());
            Error::invalid(
                expr,
                format!("the two results, {first} and {second}, have no type in common"),
            )
        })?;
        let chosen = match condition.as_bool() {
            Some(true) => self.commit(then)?,
            Some(false) => self.commit(otherwise)?,
            None if first.is_null() && second.is_null() => then.value,
            None => return Ok(Value::unknown(ty).marked(marks)),
        };
        Ok(chosen.convert(&ty).at(expr)?.marked(marks))
    }
}

fn common_type(then: &Attempt, otherwise: &Attempt) -> Option<Type> {
    match (then.value.ty(), otherwise.value.ty()) {
        (Type::Any, other) if then.value.is_null() => Some(other),
        (other, Type::Any) if otherwise.value.is_null() => Some(other),
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        (first, second) => unify([&first, &second]).or_else(|| {
            // Terraform knows the types of resources' attributes, and they may well fit.
            let is_vague = |branch: &Attempt, ty: &Type| {
                branch.failure.is_none() && !branch.value.is_wholly_known() && ty.has_any()
            };
            let may_fit = first.is_sequence() == second.is_sequence()
                && !first.is_primitive()
                && !second.is_primitive();
            (may_fit && (is_vague(then, &first) || is_vague(otherwise, &second)))
                .then_some(Type::Any)
        }),
    }
}
