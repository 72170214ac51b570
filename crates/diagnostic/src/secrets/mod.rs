//! The one policy on what is secret, for reports, messages, diffs and plugins, whichever rules run.

mod lines;
mod names;
mod values;

pub(crate) use lines::HiddenLines;
pub use lines::login_in_url;
pub use names::may_name_credential;
pub(crate) use values::is_split_variable;
pub use values::{
    Secret, in_file, is_withheld_from_plugins, masked_text, may_be_secret, split_variables,
};

/// What is shown in place of a secret.
pub const MASK: &str = "(sensitive)";
