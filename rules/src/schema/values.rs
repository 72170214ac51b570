//! Checks an argument's value against its type and the provider's limits.

use hcl::{Expr, ExprKind};
use rlint_sdk::Constraint;
use terraform::Address;
use terraform::eval::Evaluator;
use terraform::semantic::root_of;
use terraform::value::{Data, ErrorKind, Type, Value};

use super::objects::Objects;
use super::reads;
use crate::mistakes::{Collector, Mistake, Problem};
use schema::{Member, Repeat, Shape};

/// The value for any input, in which a resource's attribute has the type that its schema gives.
pub(super) fn evaluate<'a>(
    expr: Expr<'a>,
    evaluator: &Evaluator<'a>,
    objects: &Objects<'a>,
) -> Value {
    match expr.kind() {
        ExprKind::Tuple(items) => {
            Value::tuple(items.iter().map(|item| evaluate(item, evaluator, objects)))
        }
        ExprKind::Wrapped(inner) => evaluate(inner, evaluator, objects),
        _ => match reads::type_of(expr, evaluator, objects) {
            Some(ty) => Value::unknown(ty.clone()),
            None => evaluator.value(expr),
        },
    }
}

/// Whether an unknown value is more than a way to pass on `null`, as modules do with arguments
/// that their callers may leave out.
pub(super) fn is_meant_to_be_set(expr: Expr, evaluator: &Evaluator) -> bool {
    match expr.kind() {
        ExprKind::Template(_) => true,
        ExprKind::Wrapped(inner) | ExprKind::Parens(inner) => is_meant_to_be_set(inner, evaluator),
        _ if let Some(Address::Variable(name)) = Address::named_by(expr) => {
            let default =
                (evaluator.module().variable(name)).and_then(|it| it.attribute("default"));
            default.is_none_or(|default| !matches!(default.value().kind(), ExprKind::Null))
        }
        _ => {
            Address::of_attribute(expr).is_some()
                && (root_of(expr).as_variable()).is_some_and(|root| !evaluator.binds(root))
        }
    }
}

/// Checks the `value` of `expr`, which is not null.
pub(super) fn check<'a>(
    name: &str,
    member: &Member,
    expr: Expr<'a>,
    value: &Value,
    collector: &mut Collector<'a, '_>,
) {
    let is_secret = member.sensitive || value.is_secret();
    if let Some(ty) = &member.ty
        && let Err(error) = value.convert(ty)
    {
        if error.kind == ErrorKind::Invalid {
            let message = format!("this value does not fit `{name}`: {error}");
            let mistake = collector.add(Problem::InvalidValue, expr.location(), message);
            mistake.is_secret = is_secret;
        }
        return;
    }
    Parts { collector, is_secret }.member(name, member, expr, value);
}

/// Walks a value that has the right type, beside the narrowest expression that holds each part.
struct Parts<'a, 'n, 'm> {
    collector: &'n mut Collector<'a, 'm>,
    is_secret: bool,
}

impl<'a> Parts<'a, '_, '_> {
    fn member(&mut self, name: &str, member: &Member, expr: Expr<'a>, value: &Value) {
        match (&member.inner, &member.constraint, &member.ty) {
            (Some((Repeat::Once, shape)), ..) => self.object(name, shape, expr, value),
            (Some((_, shape)), ..) => {
                elements(expr, value).for_each(|(expr, it)| self.object(name, shape, expr, it));
            }
            (None, Some(constraint), Some(ty)) => match ty.element() {
                Some(ty) => elements(expr, value)
                    .for_each(|(expr, it)| self.limits(name, constraint, ty, expr, it)),
                None => self.limits(name, constraint, ty, expr, value),
            },
            _ => {}
        }
    }

    fn object(&mut self, name: &str, shape: &Shape, expr: Expr<'a>, value: &Value) {
        let Some(entries) = value.as_entries() else {
            return;
        };
        for (field, member) in shape.members.iter() {
            match entries.get(field.as_str()) {
                Some(value) => self.member(field, member, entry(expr, field), value),
                None if member.least > 0 => {
                    let message = format!("`{name}` needs a value for `{field}`");
                    self.add(Problem::MissingArgument, expr, message).naming(field);
                }
                None => {}
            }
        }
    }

    fn limits(
        &mut self,
        name: &str,
        limits: &Constraint,
        ty: &Type,
        expr: Expr<'a>,
        value: &Value,
    ) {
        let text = value.convert(ty).and_then(|it| it.convert(&Type::String));
        let Some(text) = text.as_ref().ok().and_then(Value::as_str) else {
            return;
        };
        // Some arguments' lengths count bytes, and others' characters.
        if !text.is_ascii() && limits.values.is_empty() {
            return;
        }
        let masked = self.is_secret.then(|| Constraint { secret: true, ..limits.clone() });
        let limits = masked.as_ref().unwrap_or(limits);
        let broken = limits.violations(name, text, "", &mut |_pattern, _text| true);
        if let Some(message) = broken.into_iter().next() {
            self.add(Problem::InvalidValue, expr, message);
        }
    }

    fn add(&mut self, problem: Problem, expr: Expr<'a>, message: String) -> &mut Mistake<'a> {
        let mistake = self.collector.add(problem, expr.location(), message);
        mistake.is_secret = self.is_secret;
        mistake
    }
}

pub(super) fn elements<'a, 'v>(
    expr: Expr<'a>,
    value: &'v Value,
) -> impl Iterator<Item = (Expr<'a>, &'v Value)> {
    let written = match (expr.kind(), value.data()) {
        (ExprKind::Tuple(items), Data::Tuple(_)) => Some(items),
        _ => None,
    };
    let items = value.as_items().into_iter().flatten().enumerate();
    let items =
        items.map(move |(at, it)| (written.and_then(|all| all.get(at)).unwrap_or(expr), it));
    let entries = value.as_entries().into_iter().flatten();
    items.chain(entries.map(move |(_, it)| (expr, it)))
}

pub(super) fn entry<'a>(object: Expr<'a>, key: &str) -> Expr<'a> {
    match object.kind() {
        ExprKind::Object(items) => items.get(key).unwrap_or(object),
        _ => object,
    }
}
