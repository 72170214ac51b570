//! Why a question to a cloud got no answer.
//!
//! Servers echo requests in their messages, and credential programs print what they like. So no
//! text of theirs is quoted, but for an error code that is a plain word.

use std::borrow::Cow;
use std::fmt::Display;

use reqwest::StatusCode;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// A clause, such as "the call was denied". A borrowed one holds no value.
    pub cause: Cow<'static, str>,
    /// A sentence without its full stop.
    pub remedy: &'static str,
    /// Such as an error code. Failures that differ only in this are one error.
    pub detail: Option<String>,
    /// That of the response, if there was one.
    pub status: Option<StatusCode>,
}

#[derive(Clone)]
pub(crate) enum Stop {
    /// The lookup is left out with a note. The reason is a clause.
    Skipped(String),
    /// The lookup is left out, as nothing says where to look.
    Nowhere,
    Failed(Failure),
}

impl Failure {
    pub(crate) fn new(cause: impl Into<Cow<'static, str>>, remedy: &'static str) -> Self {
        Self { cause: cause.into(), remedy, detail: None, status: None }
    }

    /// Adds the status of a response, and its error code unless that could be anything else.
    pub(crate) fn answered(mut self, status: StatusCode, code: &str) -> Self {
        let is_word = |c: char| c.is_ascii_alphabetic() || matches!(c, '.' | '_');
        self.status = Some(status);
        self.detail = Some(if (1..=64).contains(&code.len()) && code.chars().all(is_word) {
            format!("HTTP {} {code}", status.as_u16())
        } else {
            format!("HTTP {}", status.as_u16())
        });
        self
    }

    pub(crate) fn unreachable(reason: impl Display) -> Self {
        let remedy = "Check the network, the region, and any proxy, CA bundle or endpoint";
        Self {
            detail: Some(reason.to_string()),
            ..Self::new("the API could not be reached", remedy)
        }
    }

    pub(crate) fn garbled() -> Self {
        Self::new(
            "the answer is not one that the API gives",
            "Check any proxy or endpoint that the environment sets",
        )
    }

    /// A refusal that is neither about credentials nor about permissions.
    pub(crate) fn refused(status: StatusCode, code: &str) -> Self {
        Self::new("the call failed", "Try again later").answered(status, code)
    }

    /// Without what may quote the provider's settings.
    pub(crate) fn without_values(self) -> Self {
        let cause = match self.cause {
            Cow::Borrowed(fixed) => fixed,
            Cow::Owned(_) => {
                "the cause is not shown, since it may quote a file outside the repository"
            }
        };
        // Only the detail of a response is known to be a status and a code.
        let detail = self.status.and(self.detail);
        Self { cause: cause.into(), detail, ..self }
    }

    /// A value from the linted files that is not `kind`, such as "an AWS region".
    pub(crate) fn invalid(value: &str, kind: &str) -> Self {
        let start: String = value.chars().take(64).collect();
        Self::new(format!("{start:?} is not {kind}"), "Correct it")
    }
}

impl Stop {
    /// `what` is a setting, such as "`region`".
    pub(crate) fn unknown(what: &str) -> Self {
        Self::Skipped(format!("{what} is not known"))
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}
