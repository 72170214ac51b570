//! Reads an earlier revision of a checkout from Git's objects.
//!
//! A [`Snapshot`] is a [`files::Store`], so the rest of rlint reads it as it reads the disk. Nothing
//! here writes a file or starts a program.

mod checkout;
mod renames;
mod snapshot;
mod store;
mod tree;

pub use checkout::Checkout;
pub use snapshot::{Selection, Snapshot};

/// Whole sentences for the user.
pub type Failure = String;
