//! What a Terraform module means: its files, overrides, references and values.

pub mod eval;
pub mod functions;
pub mod value;
