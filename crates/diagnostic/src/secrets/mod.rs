//! The one policy on what is secret, for reports, messages, diffs and plugins, whichever rules run.

mod lines;
mod names;
mod values;

pub(crate) use lines::HiddenLines;
pub use values::{Secret, in_file, is_withheld_from_plugins, masked_text};

/// What is shown in place of a secret.
pub const MASK: &str = "(sensitive)";
