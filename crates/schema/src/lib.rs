//! Provider schemas, and which of them speaks for a module.
//!
//! [`Schemas`] holds the [`Provider`]s of a run, each of which decodes a type on its first use.

mod document;
mod model;
mod provider;
mod requirements;
pub mod store;
pub mod validators;
mod versions;

pub use document::read_document;
pub use model::{Member, Repeat, Shape, Syntax};
pub use provider::{CUSTOM_RULESET, Provider, Source};
pub use versions::Schemas;
