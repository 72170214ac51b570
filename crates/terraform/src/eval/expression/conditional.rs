//! `condition ? then : otherwise`, whose result has a type that fits both branches.

use hcl::{Expr, ExprKind, UnaryOp};

use super::Interpreter;
use super::operators::result_type;
use crate::eval::error::At;
use crate::eval::{Error, Result};
use crate::value::{ErrorKind, Type, Value, unify};

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn conditional(
        &mut self,
        expr: Expr,
        condition: Expr<'e>,
        branches: [Expr<'e>; 2],
    ) -> Result<Value> {
        let condition = self.primitive(condition, &Type::Bool, "a condition")?;
        let (then, then_error) = self.perhaps_unused(branches[0])?;
        let (otherwise, otherwise_error) = self.perhaps_unused(branches[1])?;
        let marks = condition.marks() | then.marks() | otherwise.marks();
        self.charge(then.weight() + otherwise.weight(), expr)?;
        let ty = common_type(&then, &otherwise).ok_or_else(|| {
            let (first, second) = (then.describe(), otherwise.describe());
            Error::invalid(
                expr,
                format!("the two results, {first} and {second}, have no type in common"),
            )
        })?;
        let (chosen, error) = match condition.as_bool() {
            Some(true) => (then, then_error),
            Some(false) => (otherwise, otherwise_error),
            None if then.is_null() && otherwise.is_null() => (then, None),
            None => return Ok(Value::unknown(ty).marked(marks)),
        };
        match error {
            Some(error) => Err(error),
            None => Ok(chosen.convert(&ty).at(expr)?.marked(marks)),
        }
    }

    /// Evaluates what only counts if it is chosen. A failure is an unknown value and an error to
    /// raise in that case; only a bad reference is an error regardless.
    pub(super) fn perhaps_unused(&mut self, expr: Expr<'e>) -> Result<(Value, Option<Error>)> {
        match self.evaluate(expr) {
            Ok(value) => Ok((value, None)),
            Err(error) if error.kind == ErrorKind::Reference && !error.inherited => Err(error),
            Err(error) => Ok((Value::unknown(evident_type(expr)), Some(error))),
        }
    }
}

/// The type that an expression has by its form, even if it fails.
fn evident_type(expr: Expr) -> Type {
    match expr.without_parens().kind() {
        ExprKind::Template(_) => Type::String,
        ExprKind::Binary { op, .. } => result_type(op),
        ExprKind::Unary {
            op: UnaryOp::Negate,
            ..
        } => Type::Number,
        ExprKind::Unary {
            op: UnaryOp::Not, ..
        } => Type::Bool,
        _ => Type::Any,
    }
}

fn common_type(first: &Value, second: &Value) -> Option<Type> {
    match (first.ty(), second.ty()) {
        (Type::Any, other) if first.is_null() => Some(other),
        (other, Type::Any) if second.is_null() => Some(other),
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        (first, second) => unify([&first, &second]),
    }
}
