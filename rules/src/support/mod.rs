//! Logic that several rules share.

pub mod advice;
pub mod arguments;
pub mod declarations;
pub mod deletion;
pub mod failures;
pub mod graph;
pub mod guard;
pub mod mentions;
pub mod module_source;
pub mod providers;
pub mod rewrite;
pub mod uses;
