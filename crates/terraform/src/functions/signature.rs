//! How a function declares what it takes and gives.

use std::ops::RangeInclusive;

use super::call::{Call, Outcome};
use crate::value::{Error, ErrorKind, Result, Type};

/// A built-in function.
pub struct Function {
    name: &'static str,
    /// The last one also stands for all further arguments.
    params: &'static [Param],
    fewest: usize,
    most: usize,
    /// The type of the result when that is unknown.
    pub(super) returns: Kind,
    pub(super) body: Body,
}

type Body = fn(&Call) -> Outcome;

impl Function {
    pub(super) const fn new(
        name: &'static str,
        params: &'static [Param],
        returns: Kind,
        body: Body,
    ) -> Self {
        let (fewest, most) = (params.len(), params.len());
        Self { name, params, fewest, most, returns, body }
    }

    /// Makes the parameters after the first `fewest` optional.
    pub(super) const fn requiring(self, fewest: usize) -> Self {
        Self { fewest, ..self }
    }

    /// Lets the last parameter repeat.
    pub(super) const fn variadic(self) -> Self {
        Self { most: usize::MAX, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How many arguments a call may have. Without a limit, the range ends at `usize::MAX`.
    pub fn arity(&self) -> RangeInclusive<usize> {
        self.fewest..=self.most
    }

    /// Fails if a call may not have `count` arguments.
    pub fn check_arity(&self, count: usize) -> Result<()> {
        if self.arity().contains(&count) {
            return Ok(());
        }
        let (wanted, last) = match (self.fewest, self.most) {
            (fewest, usize::MAX) => (format!("at least {fewest}"), fewest),
            (fewest, most) if fewest == most => (most.to_string(), most),
            (fewest, most) => (format!("{fewest} to {most}"), most),
        };
        let plural = if last == 1 { "" } else { "s" };
        let message = format!("`{}` takes {wanted} argument{plural}, not {count}", self.name);
        Err(Error::new(ErrorKind::ArgumentCount, message))
    }

    pub(super) fn param(&self, index: usize) -> &Param {
        &self.params[index.min(self.params.len() - 1)]
    }
}

/// A type that can be written in a constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Any,
    Bool,
    Number,
    String,
    List(&'static Kind),
    Set(&'static Kind),
    Map(&'static Kind),
}

impl Kind {
    pub(super) const STRINGS: Self = Self::List(&Self::String);

    pub(super) fn ty(self) -> Type {
        match self {
            Self::Any => Type::Any,
            Self::Bool => Type::Bool,
            Self::Number => Type::Number,
            Self::String => Type::String,
            Self::List(element) => Type::list(element.ty()),
            Self::Set(element) => Type::set(element.ty()),
            Self::Map(element) => Type::map(element.ty()),
        }
    }
}

/// A parameter. Unless it says otherwise, the function's body gets a value of its kind that is
/// not null, wholly known and without marks, and the budget has paid for one walk over it.
#[derive(Clone, Copy)]
pub(super) struct Param {
    pub kind: Kind,
    pub nullable: bool,
    /// How much must be known for the body to run. Otherwise the result is unknown.
    pub known: Extent,
    /// Which marks move from the argument to the result as a whole.
    pub lifted_marks: Extent,
    /// Checked only for an unknown value of a known type; the body checks what is known.
    pub shape: Option<Shape>,
}

/// The sorts of collection that no [`Kind`] describes.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    ListOrTuple,
    MapOrObject,
}

impl Shape {
    /// What is needed, if a value of type `ty` is not it.
    pub(super) fn lacked_by(self, ty: &Type) -> Option<&'static str> {
        match (self, ty) {
            (_, Type::Any)
            | (Self::ListOrTuple, Type::List(_) | Type::Tuple(_))
            | (Self::MapOrObject, Type::Map(_) | Type::Object(_)) => None,
            (Self::ListOrTuple, _) => Some("a list or tuple"),
            (Self::MapOrObject, _) => Some("a map or object"),
        }
    }
}

/// How far into a value something reaches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Nothing,
    Surface,
    AllParts,
}

pub(super) const ANY: Param = Param::of(Kind::Any);
pub(super) const NUMBER: Param = Param::of(Kind::Number);
pub(super) const STRING: Param = Param::of(Kind::String);

impl Param {
    pub(super) const fn of(kind: Kind) -> Self {
        Self {
            kind,
            nullable: false,
            known: Extent::AllParts,
            lifted_marks: Extent::AllParts,
            shape: None,
        }
    }

    pub(super) const fn shaped(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    pub(super) const fn nullable(self) -> Self {
        Self { nullable: true, ..self }
    }

    /// The elements may be unknown.
    pub(super) const fn partly_known(self) -> Self {
        Self { known: Extent::Surface, ..self }
    }

    pub(super) const fn maybe_unknown(self) -> Self {
        Self { known: Extent::Nothing, ..self }
    }

    /// A collection whose elements are only moved about: they may be unknown, and keep their marks.
    pub(super) const fn container(self) -> Self {
        Self { known: Extent::Surface, lifted_marks: Extent::Surface, ..self }
    }

    /// The body gets the argument as it is.
    pub(super) const fn untouched(self) -> Self {
        Self { nullable: true, known: Extent::Nothing, lifted_marks: Extent::Nothing, ..self }
    }
}
