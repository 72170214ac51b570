//! Running a function: what happens to the arguments before its body, and to the result after.

use super::Context;
use super::signature::{Extent, Function, Kind, Param};
use crate::value::{Budget, ByName, Data, Error, Marks, Number, Result, Type, Value};

impl Function {
    /// Calls the function. `try`, `can` and `convert` take expressions rather than values, so the
    /// evaluator runs those itself; here they are unknown.
    pub fn call(&self, mut args: Vec<Value>, context: &dyn Context) -> Result<Value> {
        self.check_arity(args.len())?;
        let all_marks = args.iter().fold(Marks::NONE, |marks, arg| marks | arg.deep_marks());
        let (mut lifted_marks, mut runnable, mut checks_nulls) = (Marks::NONE, true, true);
        for (index, arg) in args.iter_mut().enumerate() {
            let param =
                if checks_nulls { *self.param(index) } else { self.param(index).nullable() };
            *arg = param.accept(arg, &mut lifted_marks, context.budget()).map_err(|error| {
                error.within(format_args!("argument {} of `{}`", index + 1, self.name()))
            })?;
            // Terraform looks no further than an argument of which it does not even know the type.
            checks_nulls &=
                param.known == Extent::Nothing || !matches!(arg.data(), Data::Unknown(Type::Any));
            runnable &= match param.known {
                Extent::Nothing => true,
                Extent::Surface => arg.is_known(),
                Extent::AllParts => arg.is_wholly_known(),
            };
        }
        let call = Call { args, context, is_secret: !all_marks.is_empty() };
        let outcome = if runnable {
            (self.body)(&call)
        } else {
            Err(self.misshapen(&call).unwrap_or(Failure::Inexact))
        };
        let mut result = match outcome {
            Ok(result) => result,
            Err(Failure::Inexact) => Value::unknown(self.returns.ty()),
            Err(Failure::Error(error)) => {
                return Err(error.within(format_args!("`{}`", self.name())));
            }
        };
        if !result.is_known() && context.plans() {
            result = self.explain(&call.args, result);
        }
        Ok(result.marked(lifted_marks))
    }

    /// The failure that the type of an unknown argument already shows.
    fn misshapen(&self, call: &Call) -> Option<Failure> {
        let is_untyped =
            |arg: &Value| matches!(arg.data(), Data::Unknown(Type::Any) | Data::Null(Type::Any));
        let found = call.args.iter().enumerate().find_map(|(index, arg)| {
            let Data::Unknown(ty) = arg.data() else {
                return None;
            };
            Some(call.wrong_type(index, self.param(index).shape?.lacked_by(ty)?))
        });
        // Terraform checks less once an argument has no type.
        if found.is_some() && call.args.iter().any(is_untyped) {
            return None;
        }
        found
    }
}

impl Param {
    /// The argument as the body is to see it. The marks taken off it are added to `lifted`.
    fn accept(&self, arg: &Value, lifted: &mut Marks, budget: &Budget) -> Result<Value> {
        let is_walked = self.kind != Kind::Any
            || self.known == Extent::AllParts
            || (self.lifted_marks == Extent::AllParts && arg.is_secret());
        budget.charge(if is_walked { arg.weight() } else { Budget::ELEMENT })?;
        if arg.is_null() && !self.nullable {
            return Err(Error::invalid("it must not be null"));
        }
        let arg = arg.convert(&self.kind.ty())?;
        let (marks, arg) = match self.lifted_marks {
            Extent::Nothing => (Marks::NONE, arg),
            // A null container gives no elements, and so no marks.
            Extent::Surface if arg.is_null() => (Marks::NONE, arg.unmarked()),
            Extent::Surface => (arg.marks(), arg.unmarked()),
            Extent::AllParts => (arg.deep_marks(), arg.deeply_unmarked()),
        };
        *lifted |= marks;
        Ok(arg)
    }
}

/// Why a body gives no value.
pub(super) enum Failure {
    Error(Error),
    /// The result cannot be told for sure, so it is unknown.
    Inexact,
}

pub(super) type Outcome<T = Value> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// A failure that Terraform has too.
pub(super) fn invalid(message: impl Into<String>) -> Failure {
    Error::invalid(message).into()
}

/// The arguments of one call, already fitted to the parameters.
pub(super) struct Call<'a> {
    pub args: Vec<Value>,
    pub context: &'a dyn Context,
    is_secret: bool,
}

impl Call<'_> {
    pub(super) fn str(&self, index: usize) -> &str {
        self.args[index].as_str().expect("the parameter is a string")
    }

    pub(super) fn number(&self, index: usize) -> &Number {
        self.args[index].as_number().expect("the parameter is a number")
    }

    pub(super) fn integer(&self, index: usize) -> Outcome<i64> {
        let integer = self.number(index).to_i64();
        integer.ok_or_else(|| self.needs(index, "a whole number of at most 64 bits"))
    }

    pub(super) fn count(&self, index: usize) -> Outcome<usize> {
        let count = self.number(index).to_usize();
        count.ok_or_else(|| self.needs(index, "a whole number that is not negative"))
    }

    /// The elements of a list, set or tuple.
    pub(super) fn items(&self, index: usize) -> Outcome<&[Value]> {
        let items = self.args[index].as_items();
        items.ok_or_else(|| self.wrong_type(index, "a list, set or tuple"))
    }

    /// The elements of a list of strings, of which none may be null.
    pub(super) fn strings(&self, index: usize) -> Outcome<Vec<&str>> {
        let strings: Option<_> = self.items(index)?.iter().map(Value::as_str).collect();
        strings.ok_or_else(|| self.needs(index, "a list without nulls"))
    }

    /// The elements of a list or tuple.
    pub(super) fn ordered_items(&self, index: usize) -> Outcome<&[Value]> {
        match self.args[index].data() {
            Data::List(items) | Data::Tuple(items) => Ok(items),
            _ => Err(self.wrong_type(index, "a list or tuple")),
        }
    }

    /// The element type of a list, set or map.
    pub(super) fn element_type(&self, index: usize) -> Option<&Type> {
        match self.args[index].data() {
            Data::List(items) | Data::Set(items) => Some(items.element_type()),
            Data::Map(entries) => Some(entries.element_type()),
            _ => None,
        }
    }

    /// Whether one of `items` equals `wanted`. All of them must be wholly known.
    pub(super) fn is_among(&self, wanted: &Value, items: &[Value]) -> Result<bool> {
        self.charge(wanted.weight().saturating_mul(items.len()) / 4)?;
        Ok(items.iter().any(|item| item.equals(wanted) == Some(true)))
    }

    pub(super) fn entries(&self, index: usize) -> Outcome<&ByName<Value>> {
        let entries = self.args[index].as_entries();
        entries.ok_or_else(|| self.wrong_type(index, "a map or object"))
    }

    #[expect(clippy::unused_self, reason = "it reads like the other failures of a call")]
    pub(super) fn needs(&self, index: usize, wanted: &str) -> Failure {
        invalid(format!("argument {} must be {wanted}", index + 1))
    }

    pub(super) fn wrong_type(&self, index: usize, wanted: &str) -> Failure {
        self.needs(index, &format!("{wanted}, not {}", self.args[index].describe()))
    }

    /// `text`, which comes from an argument, in a form that a message may show.
    pub(super) fn quote(&self, text: &str) -> String {
        const LONGEST: usize = 200;
        if self.is_secret {
            return "(sensitive)".to_owned();
        }
        let shown = &text[..text.floor_char_boundary(LONGEST)];
        format!("{shown:?}{}", if shown == text { "" } else { "..." })
    }

    /// Drops the words of an error from evaluating an argument as code, if they could show a secret.
    pub(super) fn redact(&self, error: Error) -> Error {
        if self.is_secret {
            return Error::new(
                error.kind,
                "the evaluation fails; the details involve a sensitive value",
            );
        }
        error
    }

    /// Reads a number of a document, where a few bytes such as `1e4000` can mean much work.
    pub(super) fn parse_number(&self, text: &str) -> Result<Value> {
        let number = Value::from(Number::parse(text)?);
        self.charge(number.weight())?;
        Ok(number)
    }

    pub(super) fn charge(&self, bytes: usize) -> Result<()> {
        self.context.budget().charge(bytes)
    }

    pub(super) fn charge_elements(&self, count: usize) -> Result<()> {
        self.context.budget().charge_elements(count)
    }
}
