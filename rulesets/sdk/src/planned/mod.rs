//! The data of rules about plans. [`crate::plan`] is its public face.

mod instance;
mod messages;
mod value;

pub use instance::{Argument, Block, Instance, Place};
pub use messages::{Finding, Preset, Report, Standing, Surroundings};
pub use value::{Data, Origin, Value};
