//! What a `variable` block declares, and the value that it makes of an input.

use hcl::{Expr, ExprKind};

use super::error::At;
use super::type_expression::remembered_type;
use super::{Error, Result, constant, parse_type};
use crate::value::{Budget, ErrorKind, Insight, Marks, Type, Value};
use crate::{Block, Kind, LoadError, Module};

/// A view of a `variable` block. Each part is read when it is asked for.
#[derive(Clone, Copy)]
pub struct Variable<'a>(pub &'a Block<'a>);

impl<'a> Variable<'a> {
    fn argument(self, name: &str) -> Option<Expr<'a>> {
        self.0.attribute(name).map(hcl::Attribute::value)
    }

    /// A flag that cannot be read counts as set, which is the cautious reading of each.
    fn flag(self, name: &str) -> Option<bool> {
        let value =
            constant(self.argument(name)?).ok().and_then(|value| value.convert(&Type::Bool).ok());
        Some(value.and_then(|value| value.as_bool()).unwrap_or(true))
    }

    /// The declared type; `Any` if there is none.
    pub fn ty(self) -> Result<Type> {
        self.type_by(remembered_type)
    }

    fn type_by(self, parse: fn(Expr) -> Result<Type>) -> Result<Type> {
        let Some(ty) = self.argument("type") else {
            return Ok(Type::Any);
        };
        // Only here may these two lack their element type, as they did before Terraform 0.12.
        match ty.as_variable() {
            Some("list") => Ok(Type::list(Type::Any)),
            Some("map") => Ok(Type::map(Type::Any)),
            _ => parse(ty),
        }
    }

    pub fn is_nullable(self) -> bool {
        self.flag("nullable") != Some(false)
    }

    pub fn marks(self) -> Marks {
        let mark = |name, mark| {
            if self.flag(name) == Some(true) { mark } else { Marks::NONE }
        };
        mark("sensitive", Marks::SENSITIVE) | mark("ephemeral", Marks::EPHEMERAL)
    }

    /// Whether text from `--var` or `TF_VAR_` is the value itself, rather than an expression.
    pub(super) fn takes_plain_text(self) -> bool {
        self.argument("type").is_none() || self.ty().is_ok_and(|ty| ty.is_primitive())
    }

    /// The variable's value when it is given `input`, or nothing.
    pub fn value(self, input: Option<Value>, budget: &Budget) -> Result<Value> {
        let ty = self.ty()?;
        let value = match input.filter(|input| !input.is_null() || self.is_nullable()) {
            // Terraform may conclude that it is not null.
            Some(input) if input.awaited().is_some() && !self.is_nullable() => {
                let converted = input.convert(&ty).unwrap_or(Value::UNKNOWN);
                converted.following(&input, Insight::Presence).marked(input.marks())
            }
            Some(input) => input.convert_within(&ty, budget).map_err(|error| {
                let place =
                    format_args!("the value of `var.{}` does not fit its type", self.0.name());
                Error::new(self.0.header(), error.within(place))
            })?,
            None => {
                self.default(&ty, budget)?.unwrap_or_else(|| Value::unknown(ty.without_optional()))
            }
        };
        Ok(value.marked(self.marks()))
    }

    fn default(self, ty: &Type, budget: &Budget) -> Result<Option<Value>> {
        let Some(default) = self.argument("default") else {
            return Ok(None);
        };
        let converted = constant(default)?.convert_within(ty, budget);
        converted
            .map(Some)
            .map_err(|error| error.within("the default does not fit the type"))
            .at(default)
    }

    fn fault(self) -> Option<(&'static str, Error)> {
        // Most types are needed for nothing else, so this keeps none.
        let ty = match self.type_by(parse_type) {
            Ok(ty) => ty,
            Err(error) => return Some(("Invalid type", error)),
        };
        if fits_evidently(self.argument("default")?, &ty) {
            return None;
        }
        self.default(&ty, &Budget::default()).err().map(|error| ("Invalid default", error))
    }
}

/// Most defaults are like these, and every variable of every module is checked.
fn fits_evidently(default: Expr, ty: &Type) -> bool {
    match (default.kind(), ty) {
        (ExprKind::Null, _)
        | (ExprKind::String(_), Type::String | Type::Any)
        | (ExprKind::Bool(_), Type::Bool | Type::Any)
        | (ExprKind::Number(_), Type::Number | Type::Any) => true,
        (ExprKind::Tuple(items), Type::List(_) | Type::Set(_) | Type::Any) => items.is_empty(),
        (ExprKind::Object(items), Type::Map(_) | Type::Any) => items.is_empty(),
        _ => false,
    }
}

/// The types and defaults of `module` that stop Terraform from loading it.
pub fn check_variables(module: &Module) -> Vec<LoadError> {
    /// The module keeps them for all its callers.
    struct Faults(Vec<LoadError>);
    module.derived(|module| Faults(faults(module))).0.clone()
}

fn faults(module: &Module) -> Vec<LoadError> {
    let errors = module.blocks(Kind::Variable).iter().filter_map(|block| {
        let variable = Variable(block);
        let (summary, error) =
            variable.fault().filter(|(_, error)| error.kind != ErrorKind::Limit)?;
        // Reports show the lines of a location, so it is kept off a sensitive default.
        let may_show = summary == "Invalid type" || variable.marks().is_empty();
        let shown = if may_show { error.location(module) } else { None };
        Some(module.error_at(shown.unwrap_or(block.header()), summary, error.sentence()))
    });
    errors.collect()
}
