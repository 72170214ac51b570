//! Which unknown results of operators are known after apply, whatever the unseen values are.
//!
//! Where Terraform may know the result all the same, it stays unseen.

use hcl::BinaryOp;

use crate::value::{Data, Insight, Number, Type, Value};

/// Whether `==` holds, where one side is unknown but certainly not null and the other is null.
pub(super) fn equals_by_presence(left: &Value, right: &Value) -> Option<bool> {
    let differ = |null: &Value, other: &Value| null.is_null() && other.is_not_null();
    (differ(left, right) || differ(right, left)).then_some(false)
}

/// Adds to the unknown `result` of a comparison or of arithmetic.
pub(super) fn operation(op: BinaryOp, left: &Value, right: &Value, result: Value) -> Value {
    let (waiting, other) = if left.awaited().is_some() { (left, right) } else { (right, left) };
    if waiting.awaited().is_none() || other.has_unseen() {
        return result;
    }
    let is_open = waiting.insight() < Insight::Bounds && other.insight() < Insight::Bounds;
    let whole = other.as_number().and_then(Number::to_i64);
    let waits = match op {
        BinaryOp::Eq | BinaryOp::NotEq if other.is_null() => waiting.insight() == Insight::None,
        BinaryOp::Eq | BinaryOp::NotEq => {
            is_open && (other.ty().is_primitive() || waiting.insight() == Insight::None)
        }
        // Terraform knows that a length is not negative.
        BinaryOp::Greater | BinaryOp::LessEq if std::ptr::eq(waiting, left) => {
            is_open && whole.is_some_and(|bound| bound >= 0)
        }
        BinaryOp::Less | BinaryOp::LessEq | BinaryOp::Greater | BinaryOp::GreaterEq => {
            is_open && whole.is_some_and(|bound| bound > 0)
        }
        BinaryOp::Multiply => whole != Some(0),
        _ => true,
    };
    let is_number = matches!(result.data(), Data::Unknown(Type::Number));
    let insight = if is_number { Insight::Bounds } else { Insight::Presence };
    if waits { result.following(waiting, insight) } else { result }
}

/// The same for `&&` and `||`, where neither operand settles it.
pub(super) fn logic(left: &Value, right: &Value, result: Value) -> Value {
    if left.is_unseen() || right.is_unseen() {
        return result;
    }
    result.following(right, Insight::Presence).following(left, Insight::Presence)
}

/// The same for a conditional whose condition is unknown.
pub(super) fn choice(condition: &Value, [first, second]: [&Value; 2], result: Value) -> Value {
    if first.awaited().is_some() && second.awaited().is_some() {
        return result.following(first, Insight::Bounds);
    }
    let waits = match (first.data(), second.data()) {
        _ if first.is_unseen() || second.is_unseen() => false,
        (Data::Number(first), Data::Number(second)) => first != second,
        _ => match (first.known_len(), second.known_len()) {
            (Some(first), Some(second)) => first != second,
            (None, None) => result.ty().is_primitive(),
            _ => first.is_null() || second.is_null(),
        },
    };
    if waits { result.following(condition, Insight::Bounds) } else { result }
}
