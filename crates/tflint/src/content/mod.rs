//! Copies the parts of a module, or of a config's block, that a plugin's schema asks for.

mod body;
mod module;
mod overrides;

pub(crate) use body::Reader;
pub(crate) use module::of_module;
