//! What the names in a module refer to. Nothing here evaluates anything.
//!
//! A [`Reference`] has a [`Referent`], which for a declaration is its [`Address`]. The [`Model`] of
//! a module has each argument with the names that it sees and the [`Mention`]s that it makes, and
//! the [`Graph`] has what waits for what.

mod address;
mod arguments;
mod graph;
pub mod guard;
mod mentions;
mod providers;
mod reference;
mod referent;
mod site;
mod uses;

pub use address::{Address, AddressOf, Declaration};
pub use arguments::{Argument, Model, Role};
pub use graph::{Graph, ModuleInstance, Node, Part};
pub use mentions::{Mention, Target, mentions};
pub use providers::{ProviderUses, provider_uses};
pub use reference::{Reference, attribute_name, is_instance_key, references, root_of, step_after};
pub use referent::Referent;
pub use site::{Binding, Site};
pub use uses::Uses;
