//! What a Terraform module means: its files, overrides, references and values.
//!
//! [`Sources`] reads a folder into a [`Module`], which has the declarations with overrides merged.
//! [`eval`] gives their values on demand.

pub mod eval;
pub mod functions;
mod load_error;
mod module;
mod references;
mod sources;
pub mod terragrunt;
pub mod value;
pub mod version;

pub use load_error::LoadError;
pub use module::{Block, Kind, Module, ProviderRef, Settings};
pub use references::{Reference, references};
pub use sources::{
    Dialect, Sources, is_module_file, is_override, join, parse_file, read_text, repository_of,
};
