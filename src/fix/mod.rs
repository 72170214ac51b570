//! Applies the fixes that findings carry.
//!
//! [`apply`] is a pure function on one file's text, and [`Guard`] says which files must be left
//! alone. [`run`] repeats both on the engine's text in memory, and touches the disk last.

mod apply;
mod diff;
mod draft;
mod guard;
mod passes;
mod propose;
mod write;

pub use apply::{Invalid, apply};
pub use guard::{Guard, Refusal};
pub use passes::{MAX_PASSES, Options, Outcome, run};
