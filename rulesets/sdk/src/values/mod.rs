//! Rules that only limit a value, as rows of data.

mod check;
mod constraint;
mod existence;
mod list;
mod table;

pub use constraint::{Constraint, nearest};
pub use table::{Row, ValueTable};
