//! `condition ? then : otherwise`, whose result has a type that fits both branches.

use hcl::Expr;

use super::Interpreter;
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
        let condition = self.primitive(condition, &Type::Bool, "a condition")?;
        let then = self.attempt(|this| this.evaluate(branches[0]))?;
        let otherwise = self.attempt(|this| this.evaluate(branches[1]))?;
        let (first, second) = (&then.value, &otherwise.value);
        let marks = condition.marks() | first.marks() | second.marks();
        self.charge(first.weight() + second.weight(), expr)?;
        let ty = common_type(first, second).ok_or_else(|| {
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

fn common_type(first: &Value, second: &Value) -> Option<Type> {
    match (first.ty(), second.ty()) {
        (Type::Any, other) if first.is_null() => Some(other),
        (other, Type::Any) if second.is_null() => Some(other),
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        types => unify([&types.0, &types.1]).or_else(|| {
            // Terraform knows the types of resources' attributes, and they may well fit.
            let is_vague = |value: &Value, ty: &Type| !value.is_wholly_known() && ty.has_any();
            let may_fit = types.0.is_sequence() == types.1.is_sequence()
                && !types.0.is_primitive()
                && !types.1.is_primitive();
            (may_fit && (is_vague(first, &types.0) || is_vague(second, &types.1)))
                .then_some(Type::Any)
        }),
    }
}
