//! What `self`, `block` and the functions of a rule file give.
//!
//! A block's value is an object that carries a tag. The object is empty unless a rule uses it as a
//! whole: the interpreter asks the [`Reader`] for each argument that is picked from it, and so
//! only those are evaluated.

mod argument;
mod functions;
mod inventory;
mod item;
mod objects;
mod reach;
mod reader;
mod referrers;
mod survey;
mod view;

pub(super) use argument::Argument;
pub(super) use functions::FUNCTIONS;
pub(super) use inventory::instances_of;
pub(super) use item::Item;
pub(super) use objects::BLOCK_FIELDS;
pub(super) use reach::without_keys;
pub(super) use reader::Reader;
pub(super) use survey::Survey;
pub(super) use view::View;
