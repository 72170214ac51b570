//! Rules that only limit a value, as rows of data.

mod check;
mod constraint;
mod existence;
mod length;
mod list;
pub(crate) mod running;
mod suggestion;
mod table;

pub use constraint::Constraint;
pub use length::LengthUnit;
pub use suggestion::nearest;
pub use table::{Row, ValueTable};
