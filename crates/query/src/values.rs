//! Values as a guest sees them.

use hcl::{Expr, ExprKind};
use rlint_sdk::Value;
use terraform::value::{self, Data};

/// What the values of one check may weigh together. Instances and parts that share memory here
/// are each a copy in a message.
const MAX_WEIGHT: usize = 16 << 20;

/// A value this light is always sent, so that a few huge ones hide no ordinary mistake.
const FREE_WEIGHT: usize = 1 << 10;

/// Deeper parts are unknown. Each level is three in JSON, where readers stop at 128.
const MAX_DEPTH: usize = 24;

/// Unknown if there is no room for it beside the weight that was already `sent`.
pub(crate) fn evaluated(value: &value::Value, sent: &mut usize) -> Value {
    if has_room_for(value.weight(), sent) { convert(value, MAX_DEPTH) } else { Value::Unknown }
}

/// Counts `weight` as sent, if it may be.
pub(crate) fn has_room_for(weight: usize, sent: &mut usize) -> bool {
    if weight > FREE_WEIGHT {
        if weight > MAX_WEIGHT - *sent {
            return false;
        }
        *sent += weight;
    }
    true
}

fn convert(value: &value::Value, depth: usize) -> Value {
    let part = |part| convert(part, depth - 1);
    match value.data() {
        Data::Null(_) => Value::Null,
        _ if !value.marks().is_empty() => Value::Sensitive,
        Data::Bool(bool) => Value::Bool(*bool),
        Data::Number(number) => Value::Number(number.to_string()),
        Data::String(text) => Value::String(text.to_string()),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) if depth > 0 => {
            Value::List(items.iter().map(part).collect())
        }
        Data::Map(entries) | Data::Object(entries) if depth > 0 => {
            let entry = |(key, value): (&value::Text, _)| (key.to_string(), part(value));
            Value::Map(entries.iter().map(entry).collect())
        }
        _ => Value::Unknown,
    }
}

/// See [`rlint_sdk::Query::written`].
pub(crate) fn written(expr: Expr) -> Value {
    match expr.without_parens().kind() {
        ExprKind::Tuple(items) => Value::List(items.iter().map(written_element).collect()),
        _ => written_element(expr),
    }
}

fn written_element(expr: Expr) -> Value {
    let expr = expr.without_parens();
    match expr.kind() {
        ExprKind::Null => Value::Null,
        ExprKind::Bool(bool) => Value::Bool(bool),
        ExprKind::Number(digits) => Value::Number(digits.into()),
        ExprKind::String(text) => Value::String(text.into()),
        _ => reference(expr).map_or(Value::Unknown, Value::String),
    }
}

/// The one spelling of a reference, whatever spaces and comments it was written with.
fn reference(mut expr: Expr) -> Option<String> {
    let mut steps = Vec::new();
    loop {
        let (base, step) = match expr.kind() {
            ExprKind::Variable(root) => {
                return Some(
                    steps.iter().rev().fold(root.into(), |path, step: &String| path + step),
                );
            }
            ExprKind::GetAttr { base, name } => (base, format!(".{name}")),
            ExprKind::Index { base, key, .. } => match key.kind() {
                ExprKind::String(text) => (base, format!("[{}]", serde_json::Value::from(text))),
                ExprKind::Number(digits) => (base, format!("[{digits}]")),
                _ => return None,
            },
            _ => return None,
        };
        steps.push(step);
        expr = base;
    }
}
