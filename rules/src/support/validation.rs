//! Whether a value suits its variable. Each fault is a phrase that follows the value's name.

use hcl::Expr;
use terraform::Block;
use terraform::eval::{Error, Evaluator, Variable};
use terraform::value::{self, ErrorKind, Type, Value};

/// `converted` gives `value` in the variable's type.
pub(crate) fn misfit(
    variable: Variable,
    value: &Value,
    is_secret: bool,
    converted: impl FnOnce() -> value::Result<Value>,
) -> Option<String> {
    if value.is_null() && !variable.is_nullable() {
        let fault = "is null, but the variable is not nullable and has no default";
        return (!variable.0.has("default")).then(|| fault.to_owned());
    }
    match converted().err().filter(|error| error.kind != ErrorKind::Limit)? {
        _ if is_secret => Some("does not fit its type".to_owned()),
        error => Some(format!("does not fit its type: {error}")),
    }
}

/// Judges one `validation` block, where `scope` has the variables' values.
pub(crate) fn violation(scope: &Evaluator, validation: &Block, is_secret: bool) -> Option<String> {
    let condition = validation.attribute("condition")?.value();
    let shown = |reason| (!is_secret).then_some(reason);
    let reason = match scope.evaluate(condition) {
        Ok(value) => match verdict(&value)? {
            Ok(true) => shown(broken_message(scope, validation)?),
            Ok(false) => error_message(scope, validation),
            Err(fault) => Some(fault.to_owned()),
        },
        Err(error) => shown(caused_by_value(scope, condition, error)?),
    };
    let reason = reason.map(|reason| format!(": {reason}"));
    Some(format!("fails its validation{}", reason.unwrap_or_default()))
}

/// Terraform evaluates `error_message` even if the condition holds. In JSON it forgives a failure.
fn broken_message(scope: &Evaluator, validation: &Block) -> Option<String> {
    let message = validation.attribute("error_message")?.value();
    let error = scope.evaluate(message).err().filter(|_| !message.file().is_json())?;
    Some(format!("in `error_message`, {}", caused_by_value(scope, message, error)?))
}

/// What `error` says, unless `expr` fails for every value, which is the module's mistake.
fn caused_by_value(scope: &Evaluator, expr: Expr, error: Error) -> Option<String> {
    let is_own = error.kind == ErrorKind::Invalid && !error.inherited;
    (is_own && scope.with("var", Value::UNKNOWN).evaluate(expr).is_ok()).then_some(error.message)
}

/// Whether a condition with this value holds, or why Terraform refuses it. `None` if it is unknown.
pub(crate) fn verdict(value: &Value) -> Option<Result<bool, &'static str>> {
    if !value.is_known() {
        return None;
    }
    if value.is_null() {
        return Some(Err("the condition is null, but must be true or false"));
    }
    let holds = value.convert(&Type::Bool).ok().and_then(|it| it.as_bool());
    Some(holds.ok_or("the condition is neither true nor false"))
}

/// The `error_message` of a block with a condition, on one line, if it may be shown.
pub(crate) fn error_message(scope: &Evaluator, block: &Block) -> Option<String> {
    let message = scope.value(block.attribute("error_message")?.value());
    Some(message.as_public_str()?.split_whitespace().collect::<Vec<_>>().join(" "))
}
