//! Function calls, and the three functions that take expressions rather than values.

use hcl::{Call, Expr, ExprKind, Exprs};

use super::Interpreter;
use super::embedded::Host;
use crate::eval::error::At;
use crate::eval::{Error, Result, parse_type};
use crate::functions::{self, Function};
use crate::references;
use crate::value::{Data, ErrorKind, Insight, Type, Value};

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn call(&mut self, expr: Expr, call: Call<'e>) -> Result<Value> {
        let Some(folder) = self.scope.folder() else {
            return Err(Error::invalid(
                expr,
                "only a constant may stand here, not a function call",
            ));
        };
        let function = functions::find(call.name);
        if let Some(function) = function
            && let Some(result) = self.special_form(expr, function, call)
        {
            return result;
        }
        let mut arguments = self.strictly(|this| this.each(call.arguments))?;
        if let Some(last) = arguments.pop_if(|_| call.expands) {
            match last.data() {
                Data::Unknown(Type::Any | Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                    return functions::lookup(call.name)
                        .map(|_| Value::UNKNOWN.marked(last.marks()))
                        .at(expr);
                }
                Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                    self.work.budget().charge_elements(items.len()).at(expr)?;
                    arguments.extend(items.iter().map(|item| item.clone().marked(last.marks())));
                }
                _ => {
                    return Err(Error::invalid(
                        expr,
                        format!("`...` needs a list, set or tuple, not {}", last.describe()),
                    ));
                }
            }
        }
        let host =
            Host { scope: self.scope, work: self.work, folder, in_template: self.in_template };
        match function {
            Some(function)
                if self.scope.is_for_any_checkout() && tells_checkout(function, expr) =>
            {
                Ok(Value::UNKNOWN)
            }
            Some(function) => function.call(arguments, &host),
            None => self
                .scope
                .call_from(expr, call.name, &arguments, self.work)
                .unwrap_or_else(|| Err(functions::unknown(call.name))),
        }
        .at(expr)
    }

    fn special_form(
        &mut self,
        expr: Expr,
        function: &Function,
        call: Call<'e>,
    ) -> Option<Result<Value>> {
        let Call { arguments, expands, .. } = call;
        let run = match function.name() {
            "templatestring" if !arguments.get(0).is_none_or(is_reference) => {
                // Terraform looks at the first argument only once the variables are known.
                if let Some(Ok(variables)) =
                    arguments.get(1).map(|variables| self.evaluate(variables))
                    && !variables.is_known()
                {
                    return Some(Ok(Value::unknown(Type::String).marked(variables.marks())));
                }
                let message =
                    "`templatestring` takes a reference to the template, such as `local.text`";
                return Some(Err(Error::invalid(expr, message)));
            }
            "try" if expands && arguments.len() == 1 => Self::first_element,
            _ if expands => return None,
            "try" => Self::first_success,
            "can" => Self::succeeds,
            "convert" => Self::convert,
            _ => return None,
        };
        Some(
            function
                .check_arity(arguments.len())
                .at(expr)
                .and_then(|()| run(self, expr, arguments)),
        )
    }

    /// `try`. A value with unknown parts may yet turn out to fail, so nothing of it is kept.
    fn first_success(&mut self, expr: Expr, arguments: Exprs<'e>) -> Result<Value> {
        let mut last_failure = String::new();
        for argument in arguments.iter() {
            let unseen_before = self.unseen_results;
            match self.strictly(|this| this.evaluate(argument)) {
                Ok(value) if value.is_wholly_known() => return Ok(value),
                Ok(value) if self.scope.plans() => {
                    return Ok(tried(argument, value, self.unseen_results == unseen_before));
                }
                Ok(_) => return Ok(Value::UNKNOWN),
                Err(error) if self.may_yet_succeed(&error) => return Ok(Value::UNKNOWN),
                Err(error) if error.is_catchable() => last_failure = error.message,
                Err(error) => return Err(error),
            }
        }
        Err(Error::invalid(
            expr,
            format!("every argument of `try` fails; the last: {last_failure}"),
        ))
    }

    /// `try(list...)`: the elements are values already, so the first succeeds.
    fn first_element(&mut self, expr: Expr, arguments: Exprs<'e>) -> Result<Value> {
        let list = self.each(arguments)?.remove(0);
        let first = match list.as_items().and_then(<[Value]>::first) {
            Some(first) if first.is_wholly_known() => first.clone(),
            None if list.is_known() => {
                return Err(Error::invalid(expr, "`try` needs at least one argument"));
            }
            _ => Value::UNKNOWN,
        };
        Ok(first.marked(list.marks()))
    }

    /// `can`.
    fn succeeds(&mut self, _: Expr, arguments: Exprs<'e>) -> Result<Value> {
        let unseen_before = self.unseen_results;
        match self.strictly(|this| this.each(arguments)) {
            Ok(values) if values.iter().all(Value::is_wholly_known) => Ok(true.into()),
            Ok(values) => {
                let is_certain = self.unseen_results == unseen_before;
                let cause = values.iter().find_map(Value::awaiting_part).filter(|_| is_certain);
                let unknown = Value::unknown(Type::Bool);
                Ok(unknown.following(cause.unwrap_or(&Value::UNKNOWN), Insight::Presence))
            }
            Err(error) if self.may_yet_succeed(&error) => Ok(Value::unknown(Type::Bool)),
            Err(error) if error.is_catchable() => Ok(false.into()),
            Err(error) => Err(error),
        }
    }

    fn may_yet_succeed(&self, error: &Error) -> bool {
        error.kind == ErrorKind::MissingFile && self.scope.is_for_any_checkout()
    }

    fn convert(&mut self, expr: Expr, arguments: Exprs<'e>) -> Result<Value> {
        let [value, ty] =
            [0, 1].map(|index| arguments.get(index).expect("the arguments were counted"));
        let (value, ty) = (self.strictly(|this| this.evaluate(value))?, parse_type(ty)?);
        // Terraform may crash on a null map whose elements do not fit an optional attribute.
        let may_crash = matches!((value.data(), &ty), (Data::Null(Type::Map(_)), Type::Object(_)));
        if !value.is_known() || may_crash {
            return Ok(Value::unknown(ty.without_optional()).marked(value.marks()));
        }
        let marks = value.deep_marks();
        value
            .convert_within(&ty, self.work.budget())
            .map(|converted| converted.marked(marks))
            .map_err(|error| error.within("`convert`"))
            .at(expr)
    }
}

/// What a plan makes of the partly unknown `value` of an argument of `try`, which `is_certain` if
/// no unseen value could make it fail.
fn tried(argument: Expr, value: Value, is_certain: bool) -> Value {
    let unknown = Value::UNKNOWN.with_origin(value.origin().cloned());
    match value.awaiting_part() {
        Some(cause) if is_certain => unknown.following(cause, Insight::None).marked(value.marks()),
        None if is_certain && is_reference(argument) => value,
        _ => unknown,
    }
}

/// Whether the result of `call` depends on which files exist, or on where the module lies.
fn tells_checkout(function: &Function, call: Expr) -> bool {
    match function.name() {
        "abspath" | "fileexists" | "fileset" => true,
        "basename" | "dirname" | "regex" | "regexall" | "split" => {
            references(call.descendants()).any(|reference| reference.root == "path")
        }
        _ => false,
    }
}

/// Terraform wants the template from elsewhere, so that it is not taken for one to render here.
fn is_reference(mut expr: Expr) -> bool {
    loop {
        expr = match expr.kind() {
            ExprKind::Variable(_) => return true,
            ExprKind::GetAttr { base, .. } | ExprKind::Index { base, .. } => base,
            ExprKind::Splat { source, .. } => source,
            _ => return false,
        };
    }
}
