//! Arithmetic, comparison and logic.

use hcl::{BinaryOp, Expr, ExprKind, UnaryOp};
use smallvec::SmallVec;

use super::failure::Attempt;
use super::{Interpreter, waiting};
use crate::eval::error::At;
use crate::eval::{Error, Result};
use crate::value::{self, Insight, Number, Type, Value};

const OPERAND: &str = "an operand";

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Expr<'e>) -> Result<Value> {
        let ty = if op == UnaryOp::Not { Type::Bool } else { Type::Number };
        let value = self.primitive(operand, &ty, OPERAND)?;
        let result = match op {
            UnaryOp::Not => value.as_bool().map(|value| Value::from(!value)),
            UnaryOp::Negate => value.as_number().map(|number| number.negate().into()),
        };
        let unknown =
            || Value::unknown(ty).following(&value, value.insight().max(Insight::Presence));
        Ok(result.unwrap_or_else(unknown).marked(value.marks()))
    }

    /// A chain such as `a + b + c` may be of any length, so its left side is not recursed into.
    pub(super) fn binary(&mut self, expr: Expr<'e>) -> Result<Value> {
        let mut chain = SmallVec::<[Expr; 4]>::new();
        let mut first = expr;
        while let ExprKind::Binary { lhs, .. } = first.kind() {
            chain.push(first);
            first = lhs;
        }
        self.work.budget().charge_elements(chain.len()).at(expr)?;
        let mut left = self.attempt(|this| this.evaluate(first))?;
        for step in chain.into_iter().rev() {
            if let ExprKind::Binary { op, lhs, rhs } = step.kind() {
                left = self.attempt(|this| {
                    let result = match op {
                        BinaryOp::And | BinaryOp::Or => {
                            this.logic(op == BinaryOp::Or, left, [lhs, rhs])
                        }
                        _ => this
                            .commit(left)
                            .and_then(|left| this.operate(step, op, &left, [lhs, rhs])),
                    };
                    this.recover(result, step)
                })?;
            }
        }
        self.commit(left)
    }

    fn operate(
        &mut self,
        expr: Expr,
        op: BinaryOp,
        left: &Value,
        [lhs, rhs]: [Expr<'e>; 2],
    ) -> Result<Value> {
        let right = self.evaluate(rhs)?;
        let result = if matches!(op, BinaryOp::Eq | BinaryOp::NotEq) {
            self.charge(left.weight() + right.weight(), expr)?;
            let equal = left.equals(&right).or_else(|| waiting::equals_by_presence(left, &right));
            equal.map(|equal| Value::from(equal == (op == BinaryOp::Eq)))
        } else {
            let left = self.require(left, &Type::Number, OPERAND).at(lhs)?;
            let right = self.require(&right, &Type::Number, OPERAND).at(rhs)?;
            let numbers = left.as_number().zip(right.as_number());
            numbers.map(|(left, right)| calculate(op, left, right)).transpose().at(expr)?
        };
        let unknown = || waiting::operation(op, left, &right, Value::unknown(result_type(op)));
        let result = result.unwrap_or_else(unknown);
        Ok(result.marked(left.deep_marks() | right.deep_marks()))
    }

    /// An operand equal to `decisive` settles the result, even if the other fails or is unknown.
    fn logic(
        &mut self,
        decisive: bool,
        first: Attempt,
        [lhs, rhs]: [Expr<'e>; 2],
    ) -> Result<Value> {
        let second = self.attempt(|this| this.evaluate(rhs))?;
        let to_bool = |value: &Value, at| {
            value.convert(&Type::Bool).map_err(|error| error.within("as an operand")).at(at)
        };
        let (left, right) = (to_bool(&first.value, lhs)?, to_bool(&second.value, rhs)?);
        // In this test alone, Terraform takes null for false.
        let settles =
            |value: &Value| value.is_known() && value.as_bool().unwrap_or(false) == decisive;
        let result = if settles(&left) || settles(&right) {
            self.commit(if settles(&left) { first } else { second })?;
            decisive.into()
        } else if !left.is_known() || !right.is_known() {
            self.commit(if left.is_known() { second } else { first })?;
            waiting::logic(&left, &right, Value::unknown(Type::Bool))
        } else if left.is_null() || right.is_null() {
            return Err(Error::invalid(
                if left.is_null() { lhs } else { rhs },
                "an operand must not be null",
            ));
        } else {
            self.commit(first)?;
            self.commit(second)?;
            (!decisive).into()
        };
        Ok(result.marked(left.marks() | right.marks()))
    }
}

fn calculate(op: BinaryOp, left: &Number, right: &Number) -> value::Result<Value> {
    Ok(match op {
        BinaryOp::Add => left.add(right)?.into(),
        BinaryOp::Subtract => left.subtract(right)?.into(),
        BinaryOp::Multiply => left.multiply(right)?.into(),
        BinaryOp::Divide => left.divide(right)?.into(),
        BinaryOp::Modulo => left.remainder(right)?.into(),
        BinaryOp::Less => left.compare(right).is_lt().into(),
        BinaryOp::Greater => left.compare(right).is_gt().into(),
        BinaryOp::LessEq => (left.compare(right).is_lt() || left == right).into(),
        BinaryOp::GreaterEq => (left.compare(right).is_gt() || left == right).into(),
        BinaryOp::And | BinaryOp::Or | BinaryOp::Eq | BinaryOp::NotEq => {
            unreachable!("`{op}` does not take numbers")
        }
    })
}

pub(super) fn result_type(op: BinaryOp) -> Type {
    use BinaryOp::{Add, Divide, Modulo, Multiply, Subtract};
    if matches!(op, Add | Subtract | Multiply | Divide | Modulo) {
        Type::Number
    } else {
        Type::Bool
    }
}
