//! rlint's built-in rules.
//!
//! A rule is one file in `language/` or `terragrunt/`, which also holds its documentation and
//! tests, and one line in the list in the `mod.rs` beside it. A [`Registry`] holds those and any
//! that are made at run time, and [`BuiltIn`] runs a selection of them. A team's own rules are in
//! [`house`].

mod context;
mod faults;
pub mod house;
mod language;
mod mistakes;
mod registry;
mod rule;
mod ruleset;
pub mod schema;
mod support;
mod terragrunt;
pub mod testing;

pub use registry::{Entry, LANGUAGE_PLUGIN, Registry};
pub use rule::{Check, Configured, Declaration, Preset, Rule, WrittenOptions, to_boolean};
pub use ruleset::BuiltIn;

/// What a rule's file needs.
pub mod prelude {
    pub use diagnostic::{Anchor, Inputs, Needs, Phase, Safety, Severity, View};
    pub use hcl::{Edit, Expr, ExprKind, Span};
    pub use terraform::{Address, Block, Kind};

    pub use crate::context::Context;
    pub use crate::rule;
    pub use crate::testing::{check_rule, check_rule_with};
}
