//! The values of expressions, on demand.
//!
//! [`Configuration::load`] checks a root module's inputs and finds the modules that it calls.
//! An [`Evaluator`] then gives values in one instance of a module, and leads to the instances of
//! its blocks and calls. Its [`Mode`] says how far it looks. [`constant`] needs no module, and a [`Scope`] of your own gives names
//! any other meaning.
//!
//! Nothing here reads the process's environment or working folder.

mod any_input;
mod blame;
mod calls;
mod configuration;
mod deciders;
mod environment_glob;
mod error;
mod evaluator;
mod expansion;
mod expression;
mod inputs;
mod installed;
mod instances;
mod meter;
mod mode;
mod names;
mod objects;
mod options;
mod resources;
mod schemas;
mod scope;
mod state;
mod trace;
mod twins;
mod type_expression;
mod variable;

pub use any_input::AnyInput;
pub use blame::Blame;
pub use configuration::Configuration;
pub use environment_glob::EnvironmentGlob;
pub use error::{Error, Result};
pub use evaluator::Evaluator;
pub use inputs::{Source, has_automatic_files};
pub use instances::{Expansion, Key};
pub use mode::Mode;
pub use options::{CallModules, Environment, EvalOptions, PassedInput, PassedInputs};
pub use schemas::{AttributeSchema, Member, MemberSchema, Planned, Schemas};
pub use scope::{Scope, Work, constant};
pub use twins::Twins;
pub use type_expression::parse_type;
pub use variable::{Variable, check_variables};

/// One line for people: the value as `jsonencode` writes it, or why it is not shown.
pub fn display(result: &Result<crate::value::Value>) -> String {
    match result {
        Ok(value) if value.is_secret() => "(sensitive)".to_owned(),
        Ok(value) if value.awaiting_part().is_some() => "(known after apply)".to_owned(),
        Ok(value) if !value.is_wholly_known() => "(unknown)".to_owned(),
        Ok(value) => value.to_json().unwrap_or_else(|error| format!("(error: {error})")),
        Err(error) if error.inherited => format!("(error: {error}, in {})", error.file),
        Err(error) => format!("(error: {error})"),
    }
}
