//! Why an operation on values failed.

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure without a location; the evaluator adds that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// A lower-case phrase without a full stop.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Terraform refuses this too.
    Invalid,
    /// There is no function of that name.
    UnknownFunction,
    /// A function got too few or too many arguments.
    ArgumentCount,
    /// A file is absent. A build may make it before Terraform runs.
    MissingFile,
    /// A name is not declared, or has no meaning in this place.
    Reference,
    /// A value depends on itself.
    Cycle,
    /// The work is past one of rlint's limits. Terraform may accept it, so it is nobody's
    /// mistake, and `try` does not fall back from it.
    Limit,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// Says which part of something larger failed: "`place`: message".
    #[must_use]
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }
}
