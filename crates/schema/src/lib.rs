//! Provider schemas, and which of them speak for a module.
//!
//! [`Schemas`] holds what a config checks. Its [`Chooser`] gives a module its [`Target`]s, each with
//! a [`Provider`] that decodes a type on its first use.

mod document;
mod embedded;
mod members;
mod model;
mod provider;
mod releases;
mod requirements;
mod roots;
mod ruleset;
mod slip;
pub mod store;
mod target;
mod typing;
mod upgrade;
pub mod validators;
mod versions;
mod written;

pub use document::read_document;
pub use members::Members;
pub use model::{Member, Repeat, Shape, Syntax};
pub use provider::{Provider, Source, normal_address};
pub use releases::Standing;
pub use requirements::address;
pub use ruleset::{OTHER_PROVIDERS, Rename, Ruleset};
pub use slip::{is_one_slip, slip_of};
pub use target::{Earlier, Name, Target};
pub use typing::{Typed, Typing};
pub use upgrade::Upgrade;
pub use versions::{Choice, Chooser, Reach, Schemas, Scope, Unchecked};
