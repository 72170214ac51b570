//! Every form of expression, in any [`Scope`].

mod access;
mod call;
mod conditional;
mod embedded;
mod failure;
mod loops;
mod operators;
mod template;
mod waiting;

use hcl::{Expr, ExprKind, Exprs, ObjectItems};

use super::error::At;
use super::{Error, Result, Scope, Work};
use crate::references;
use crate::value::{self, Budget, Insight, Number, Type, Value};

/// Code that walks a value recurses, so deeper ones are not built.
const MAX_VALUE_DEPTH: usize = 256;

pub(super) struct Interpreter<'s, 'e> {
    scope: &'s dyn Scope,
    work: &'s Work,
    /// The names of the enclosing `for` expressions, innermost last.
    loop_names: Vec<(&'e str, Value)>,
    /// The element that the innermost splat is at.
    splat_item: Value,
    in_template: bool,
    /// The first failure, while evaluation goes on around it.
    failure: Option<Error>,
    /// How many results so far were unseen. What succeeded with one may fail once it is known.
    unseen_results: usize,
}

impl<'s, 'e> Interpreter<'s, 'e> {
    pub(super) fn new(scope: &'s dyn Scope, work: &'s Work) -> Self {
        Self {
            scope,
            work,
            loop_names: Vec::new(),
            splat_item: Value::UNKNOWN,
            in_template: false,
            failure: None,
            unseen_results: 0,
        }
    }

    pub(super) fn run(mut self, expr: Expr<'e>) -> Result<Value> {
        self.strictly(|this| this.evaluate(expr))
    }

    fn evaluate(&mut self, expr: Expr<'e>) -> Result<Value> {
        let result = self.work.nested(expr, || self.dispatch(expr));
        let value = self.recover(result, expr)?;
        if value.exceeds(Budget::DEFAULT, MAX_VALUE_DEPTH) {
            return Err(value::Error::limit("the value is too large to evaluate")).at(expr);
        }
        self.unseen_results += usize::from(value.is_unseen());
        Ok(value)
    }

    fn dispatch(&mut self, expr: Expr<'e>) -> Result<Value> {
        match expr.kind() {
            ExprKind::Invalid => Err(Error::invalid(expr, "this string is not a valid template")),
            ExprKind::Null => Ok(Value::NULL),
            ExprKind::Bool(value) => Ok(value.into()),
            ExprKind::Number(digits) => self.number(expr, digits),
            ExprKind::String(text) => self.charge(text.len(), expr).map(|()| text.into()),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Wrapped(inner) | ExprKind::Parens(inner) => self.evaluate(inner),
            ExprKind::TemplateIf { condition, then, otherwise }
            | ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(expr, condition, [then, otherwise])
            }
            ExprKind::TemplateFor(looped) => self.template_for(looped),
            ExprKind::Variable(name) => self.name(name, expr),
            ExprKind::GetAttr { base, name } => self.attribute(expr, base, name),
            ExprKind::Index { base, key, .. } => self.index(expr, base, key),
            ExprKind::Splat { source, each, .. } => self.splat(source, each),
            ExprKind::SplatItem => Ok(self.splat_item.clone()),
            ExprKind::Call(call) => self.call(expr, call).map_err(|error| error.leaving(expr)),
            ExprKind::Tuple(items) => self.each(items).map(Value::tuple),
            ExprKind::Object(items) => self.object(items),
            ExprKind::For(looped) => self.for_expression(looped),
            ExprKind::Binary { .. } => self.binary(expr),
            ExprKind::Unary { op, operand } => self.unary(op, operand),
        }
    }

    fn charge(&self, bytes: usize, at: Expr) -> Result<()> {
        self.work.budget().charge(bytes).at(at)
    }

    fn number(&self, expr: Expr, digits: &str) -> Result<Value> {
        let number = Value::from(Number::parse(digits).at(expr)?);
        self.charge(number.weight(), expr)?;
        Ok(number)
    }

    fn each(&mut self, exprs: Exprs<'e>) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs.iter() {
            values.push(self.evaluate(expr)?);
        }
        Ok(values)
    }

    /// The value of `expr` as the primitive type `ty`: known or unknown, but not null.
    /// `role` says what the value is for.
    fn primitive(&mut self, expr: Expr<'e>, ty: &Type, role: &str) -> Result<Value> {
        let value = self.evaluate(expr)?;
        self.require(&value, ty, role).at(expr)
    }

    /// Like [`Self::primitive`], where Terraform does not look at the type of an unknown value.
    fn primitive_once_known(&mut self, expr: Expr<'e>, ty: &Type, role: &str) -> Result<Value> {
        let value = self.evaluate(expr)?;
        if value.is_known() { self.require(&value, ty, role).at(expr) } else { Ok(value) }
    }

    fn require(&self, value: &Value, ty: &Type, role: &str) -> value::Result<Value> {
        if value.is_null() {
            return Err(value::Error::invalid(format!("{role} must not be null")));
        }
        self.work.budget().charge(value.weight())?;
        value.convert(ty).map_err(|error| error.within(format_args!("as {role}")))
    }

    fn object(&mut self, items: ObjectItems<'e>) -> Result<Value> {
        let mut entries = Vec::with_capacity(items.len());
        let mut unknown = Value::UNKNOWN;
        for item in items.iter() {
            if is_ambiguous(item.key) {
                return Err(Error::invalid(
                    item.key,
                    "a key that is a reference needs parentheses, and one that is text needs quotes",
                ));
            }
            let key = self.primitive(item.key, &Type::String, "a key")?;
            let value = self.evaluate(item.value)?;
            unknown = unknown.marked(key.marks()).following(&key, Insight::Presence);
            entries.extend(key.as_text().map(|key| (key.clone(), value)));
        }
        let keys_are_known = entries.len() == items.len();
        Ok(if keys_are_known { Value::object(entries).marked(unknown.marks()) } else { unknown })
    }
}

/// Whether a key is written like `a.b`, which could mean a reference as well as that text.
fn is_ambiguous(key: Expr) -> bool {
    matches!(key.kind(), ExprKind::GetAttr { .. } | ExprKind::Index { .. })
        && references(key.descendants()).any(|reference| reference.expr() == key)
}
