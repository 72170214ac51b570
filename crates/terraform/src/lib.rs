//! What a Terraform module means: its files, overrides, references and values.
//!
//! [`Sources`] reads a folder into a [`Module`], which has the declarations with overrides merged.
//! [`semantic`] says what each name refers to, and [`eval`] gives values on demand.

pub mod eval;
pub mod functions;
pub mod grammar;
mod load_error;
mod module;
pub mod semantic;
mod sources;
pub mod value;
pub mod version;

pub use load_error::LoadError;
pub use module::{
    Block, Companion, Dialect, Kind, LOCK_FILE, MAX_CALL_NESTING, Module, Nested, ProviderRef,
    Settings, is_module_file, is_override, local_folder, parse_file,
};
pub use semantic::{Address, Reference, references};
pub use sources::{Sources, Surroundings, blank, decode, read_bytes, read_text};
