//! Applies the fixes that diagnostics carry.
//!
//! [`apply`] is a pure function on one file's text, and the guard says which fixes must be left
//! alone. `run` repeats both on text in memory, and touches the disk last.

mod apply;
mod dependants;
mod draft;
mod guard;
mod links;
mod passes;
mod propose;
mod write;

pub use apply::{Invalid, apply};
pub(super) use guard::Guard;
pub(super) use passes::run;
pub use passes::{Change, FixOptions};
