//! Terraform's built-in functions.
//!
//! [`lookup`] finds a function and [`Function::call`] runs it. Each family's file declares its
//! parameters, so that counting, conversion, nulls, unknowns and marks are handled in one place.
//! Where the exact result of Terraform cannot be had, the result is unknown.

mod call;
mod charsets;
mod collections;
mod csv;
mod dates;
mod encodings;
mod files;
mod format;
pub mod go_regex;
mod hashes;
mod json;
mod lists;
mod maps;
mod marks;
mod networks;
mod numbers;
mod opaque;
mod paths;
mod patterns;
mod sets;
mod signature;
mod strings;
mod tfvars;
mod types;
mod waiting;
mod yaml;

use std::sync::LazyLock;

use rlint_sdk::values::nearest;
use rustc_hash::FxHashMap;

use crate::value::{Budget, ByName, Error, ErrorKind, Result, Value};
pub use files::{Folder, Repository};
pub use signature::Function;

/// What the files of the families share.
mod prelude {
    pub(super) use super::call::{Call, Failure::Inexact, Outcome, invalid};
    pub(super) use super::signature::{ANY, Function, Kind, NUMBER, Param, STRING, Shape};
    pub(super) use crate::value::{Budget, Data, Number, Type, Value};
}

/// What functions need from the evaluator.
pub trait Context {
    fn budget(&self) -> &Budget;

    /// Whether an unknown result is to say what a plan knows of it.
    fn plans(&self) -> bool {
        false
    }

    /// The folder that relative paths start from: the root module's.
    fn folder(&self) -> Folder<'_>;

    /// Evaluates `source` as a template that sees functions and `variables`, and nothing else.
    /// A lone interpolation keeps its type. A name that is no variable is an error in any branch.
    fn render_template(&self, source: &str, variables: &ByName<Value>) -> Result<Value>;

    /// Whether the call stands in a template that [`Context::render_template`] is evaluating.
    fn in_template(&self) -> bool;

    /// Evaluates `source` as a `.tfvars` file, without variables or functions, to an object.
    fn decode_tfvars(&self, source: &str) -> Result<Value>;
}

const FAMILIES: &[&[Function]] = &[
    charsets::FUNCTIONS,
    collections::FUNCTIONS,
    csv::FUNCTIONS,
    dates::FUNCTIONS,
    encodings::FUNCTIONS,
    files::FUNCTIONS,
    format::FUNCTIONS,
    hashes::FUNCTIONS,
    json::FUNCTIONS,
    lists::FUNCTIONS,
    maps::FUNCTIONS,
    marks::FUNCTIONS,
    networks::FUNCTIONS,
    numbers::FUNCTIONS,
    opaque::FUNCTIONS,
    paths::FUNCTIONS,
    patterns::FUNCTIONS,
    sets::FUNCTIONS,
    strings::FUNCTIONS,
    tfvars::FUNCTIONS,
    types::FUNCTIONS,
    yaml::FUNCTIONS,
];

/// Every function of Terraform and OpenTofu.
pub fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().copied().flatten()
}

/// The function that a call names, such as `upper`, `core::upper` or `provider::aws::arn_parse`.
/// Those of providers other than `terraform` take any arguments and give an unknown value.
pub fn lookup(name: &str) -> Result<&'static Function> {
    find(name).ok_or_else(|| unknown(name))
}

/// The same without the cost of a message, for callers that have functions of their own.
pub fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
        LazyLock::new(|| all().map(|function| (function.name(), function)).collect());
    let name = without_namespace(name);
    (BY_NAME.get(name).copied())
        .or_else(|| is_provider_defined(name).then_some(&opaque::PROVIDER_DEFINED))
}

pub(crate) fn unknown(name: &str) -> Error {
    Error::new(ErrorKind::UnknownFunction, describe_unknown(without_namespace(name)))
}

fn without_namespace(name: &str) -> &str {
    match name.strip_prefix("core::") {
        Some(plain) if !plain.contains(':') => plain,
        _ => name,
    }
}

/// `provider::NAME::FUNCTION`, or OpenTofu's `provider::NAME::ALIAS::FUNCTION`.
fn is_provider_defined(name: &str) -> bool {
    name.strip_prefix("provider::").is_some_and(|rest| matches!(rest.matches("::").count(), 1 | 2))
}

fn describe_unknown(name: &str) -> String {
    let replacement = match name {
        "list" => Some("tolist([...])"),
        "map" => Some("tomap({...})"),
        _ => None,
    };
    if let Some(replacement) = replacement {
        return format!("`{name}` was removed in Terraform 0.15; write `{replacement}`");
    }
    match nearest(name, all().map(Function::name)) {
        Some(nearest) => format!("there is no function `{name}`; did you mean `{nearest}`?"),
        None => format!("there is no function `{name}`"),
    }
}
