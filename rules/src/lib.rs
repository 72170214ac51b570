//! rlint's built-in rules.
//!
//! A rule is one file in `language/`, which also holds its documentation and tests, and one line
//! in the list in `language/mod.rs`. Those in `terragrunt/` are listed there.

mod context;
mod finding;
mod language;
mod rule;
pub mod schema;
pub mod secrets;
mod support;
mod terragrunt;
#[cfg(test)]
mod testing;

pub use context::{Subject, Supplied, check};
pub use finding::{Finding, Fix, Place};
pub use language::IdleIgnore;
pub use rule::{Configured, Options, Preset, Rule, to_boolean};

/// The rules that need the engine's help.
pub const DUPLICATE_BACKEND_KEY: &str = "terraform_duplicate_backend_key";
pub const HARDCODED_SECRET: &str = "terraform_hardcoded_secret";
pub const UNUSED_IGNORE: &str = "terraform_unused_ignore";

/// Every rule: those of the language, those for Terragrunt, then those that concern a provider.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    let own = language::RULES.iter().chain(terragrunt::RULES);
    own.copied().chain(schema::rules())
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// What a rule's file needs.
mod prelude {
    pub(crate) use hcl::{Edit, Expr, ExprKind, Span};
    pub(crate) use rlint_sdk::Safety;
    pub(crate) use terraform::{Block, Kind};

    pub(crate) use crate::context::Context;
    pub(crate) use crate::rule::rule;
    #[cfg(test)]
    pub(crate) use crate::testing::{check_rule, check_rule_with};
}
