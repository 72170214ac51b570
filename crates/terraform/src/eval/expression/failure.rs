//! Evaluation goes on past a failure, with an unknown value in its place. What comes of that has a
//! type and marks, which count even in a branch whose failure does not.

use hcl::{Expr, ExprKind, UnaryOp};

use super::Interpreter;
use super::operators::result_type;
use crate::eval::{Error, Result};
use crate::value::{ErrorKind, Marks, Type, Value};

/// What came of an evaluation, and its first failure.
pub(super) struct Attempt {
    pub value: Value,
    pub failure: Option<Error>,
}

impl Interpreter<'_, '_> {
    /// Notes a failure, or passes it on if evaluation cannot go past it.
    pub(super) fn fail(&mut self, error: Error) -> Result<()> {
        if !error.is_catchable() {
            return Err(error);
        }
        self.failure.get_or_insert(error);
        Ok(())
    }

    /// The value of `result`, or what stands in for `expr` if it failed.
    pub(super) fn recover(&mut self, result: Result<Value>, expr: Expr) -> Result<Value> {
        result.or_else(|error| self.fail(error).map(|()| Value::unknown(evident_type(expr))))
    }

    /// Goes on with the value of an attempt, whose failure now counts.
    pub(super) fn commit(&mut self, attempt: Attempt) -> Result<Value> {
        attempt.failure.map_or(Ok(()), |error| self.fail(error))?;
        Ok(attempt.value)
    }

    /// Runs `step`, and makes any failure within it its error.
    pub(super) fn strictly<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.failure.take();
        let result = step(self);
        let failure = std::mem::replace(&mut self.failure, outer);
        result.and_then(|value| failure.map_or(Ok(value), Err))
    }

    /// Runs a step whose failure may not count. Only a bad reference is an error regardless.
    pub(super) fn attempt(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Attempt> {
        let outer = self.failure.take();
        let result = step(self);
        let failure = std::mem::replace(&mut self.failure, outer);
        match result {
            Ok(value) => Ok(Attempt { value, failure }),
            Err(error) if error.kind == ErrorKind::Reference && !error.inherited => Err(error),
            Err(error) => Ok(Attempt { value: Value::UNKNOWN, failure: Some(error) }),
        }
    }

    /// Runs `step` on parts of a value with these marks, and keeps those parts out of any error.
    pub(super) fn without_quoting<T>(
        &mut self,
        marks: Marks,
        step: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if marks.is_empty() { step(self) } else { self.strictly(step).map_err(Error::redacted) }
    }
}

/// The type that an expression has by its form, even if it fails.
fn evident_type(expr: Expr) -> Type {
    match expr.kind() {
        ExprKind::Template(_) => Type::String,
        ExprKind::Binary { op, .. } => result_type(op),
        ExprKind::Unary { op: UnaryOp::Negate, .. } => Type::Number,
        ExprKind::Unary { op: UnaryOp::Not, .. } => Type::Bool,
        _ => Type::Any,
    }
}
