//! A failure, with the expression that failed.

use hcl::{Expr, Location, Span};

use crate::Module;
use crate::value::{self, ErrorKind};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an expression has no value. The message never holds anything sensitive.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// A lower-case phrase without a full stop.
    pub message: String,
    /// The name of the file that `span` is in.
    pub file: String,
    pub span: Span,
    /// Whether the fault lies in a local or variable that the expression only reads.
    pub inherited: bool,
    /// Whether the function call at `span` failed, rather than a use of its result.
    pub is_of_call: bool,
}

impl Error {
    pub fn new(at: Location, cause: value::Error) -> Self {
        Self {
            kind: cause.kind,
            message: cause.message,
            file: at.file.name().to_owned(),
            span: at.span,
            inherited: false,
            is_of_call: false,
        }
    }

    pub(super) fn invalid(at: Expr, message: impl Into<String>) -> Self {
        Self::new(at.location(), value::Error::invalid(message))
    }

    /// Where the fault is, if that is in `module`.
    pub fn location<'a>(&self, module: &'a Module) -> Option<Location<'a>> {
        let file = module.files().iter().find(|file| file.name() == self.file)?;
        Some(file.at(self.span))
    }

    /// The message as a sentence.
    pub fn sentence(&self) -> String {
        let (first, rest) = self.message.split_at(self.message.ceil_char_boundary(1));
        format!("{}{rest}.", first.to_uppercase())
    }

    /// Whether Terraform meets this failure while it evaluates the expression, so that `try`
    /// falls back from it. It checks references and other declarations beforehand.
    pub(super) fn is_catchable(&self) -> bool {
        !self.inherited
            && !matches!(self.kind, ErrorKind::Limit | ErrorKind::Cycle | ErrorKind::Reference)
    }

    /// Notes that this came out of evaluating `call`.
    pub(super) fn leaving(self, call: Expr) -> Self {
        let is_own = self.span == call.span() && !self.inherited;
        Self { is_of_call: self.is_of_call || is_own, ..self }
    }

    pub(super) fn inherit(self) -> Self {
        Self { inherited: true, ..self }
    }

    /// Drops the words of a failure among the parts of a sensitive value. The parts themselves are
    /// not marked, so the words could quote them.
    pub(super) fn redacted(self) -> Self {
        if self.kind == ErrorKind::Reference {
            return self;
        }
        Self { message: "this fails for a part of a sensitive value".to_owned(), ..self }
    }
}

/// Gives a failure of an operation on values its place.
pub(super) trait At<T> {
    fn at(self, expr: Expr) -> Result<T>;
}

impl<T> At<T> for value::Result<T> {
    fn at(self, expr: Expr) -> Result<T> {
        self.map_err(|cause| Error::new(expr.location(), cause))
    }
}
