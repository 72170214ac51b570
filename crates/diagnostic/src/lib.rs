//! What rules declare and report, and what a report must not show.
//!
//! A [`Ruleset`] checks a [`Subject`] and gives [`Finding`]s, which point into the syntax trees.
//! Only a [`Redactor`] turns those into the [`Diagnostic`]s that a [`Report`] holds, so nothing
//! reaches the user without meeting the policy in [`secrets`].

pub mod carets;
mod coverage;
mod diagnostic;
mod environments;
mod location;
mod outside;
mod quota;
mod redactor;
mod report;
mod rule;
mod ruleset;
pub mod secrets;
mod skips;

pub use coverage::{Coverage, Gap};
pub use diagnostic::{Diagnostic, Finding, Fix, Label, Place};
pub use environments::Occurrences;
pub use location::{Excerpt, Location, Position};
pub use outside::{HIDDEN_NOTE, Outside, PublicTexts};
pub use quota::{Quota, Screen};
pub use redactor::Redactor;
pub use report::{Error, ErrorPlace, Report};
pub use rlint_sdk::{Safety, Severity};
pub use rule::{Claim, Inputs, Needs, Phase, RuleInfo, View};
pub use ruleset::{Checked, Demands, IdleIgnore, ListedRule, Ruleset, Subject};
pub use skips::is_skipped;
