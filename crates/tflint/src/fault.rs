//! What can go wrong with a Go plugin.

use std::time::Duration;

/// Sets, in seconds, how long rlint waits for a plugin.
pub(crate) const TIMEOUT_VARIABLE: &str = "RLINT_PLUGIN_TIMEOUT";

/// Each message continues a sentence that starts with the plugin's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("could not be started: {0}")]
    NotStarted(String),
    #[error("ended before its handshake{0}")]
    EndedEarly(String),
    #[error("is not a tflint plugin that rlint can run: {0}")]
    Incompatible(String),
    #[error("was stopped, as it gave no answer in {0:?}; {TIMEOUT_VARIABLE} sets the seconds")]
    Hung(Duration),
    #[error("died before its work was done{0}")]
    Died(String),
    #[error("broke the protocol: {0}")]
    Malformed(String),
    #[error("does not accept the config: {0}")]
    BadConfig(String),
    /// The plugin answered with an error, and can go on.
    #[error("failed: {0}")]
    Failed(String),
}
