//! What can go wrong with a plugin.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rlint_sdk::protocol::VERSION;

/// A fault, and the plugin that has it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("plugin \"{plugin}\" {fault}")]
pub struct Error {
    pub plugin: String,
    pub fault: Fault,
}

/// Each message continues a sentence that starts with the plugin's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error(
        "is not installed: there is no {}, nor {go_name} beside it; {remedy}",
        files::path_text(path)
    )]
    NotInstalled { path: PathBuf, go_name: String, remedy: String },
    #[error(
        "is a program that would run with your rights, and the linted files chose {place}; if you \
         trust it, pass --allow-plugin={name}"
    )]
    NotAllowed { name: String, place: String },
    #[error(transparent)]
    Go(#[from] tflint::Fault),
    #[error("has a bad `{key}`; write it like \"{example}\"")]
    BadOrigin { key: &'static str, example: &'static str },
    #[error("could not be read from {}: {reason}", files::path_text(path))]
    Unreadable { path: PathBuf, reason: String },
    #[error("is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("could not be installed: {0}")]
    Install(String),
    #[error("has the SHA-256 {actual}, but {authority} says {expected}; it was not used")]
    WrongChecksum { actual: String, expected: String, authority: &'static str },
    #[error("is not an rlint plugin: {0}")]
    NotAPlugin(String),
    #[error(
        "imports `{0}`, which rlint does not provide; build it for wasm32-unknown-unknown, \
         without WASI or JavaScript bindings"
    )]
    ForbiddenImport(String),
    #[error("speaks protocol version {0}, and this rlint only {VERSION}; upgrade rlint")]
    NewerProtocol(u32),
    #[error("could not be started: {0}")]
    Unavailable(String),
    #[error("was stopped at its time limit of {0:?}")]
    OutOfTime(Duration),
    #[error("was stopped at its memory limit of {} MiB", .0 >> 20)]
    OutOfMemory(usize),
    #[error("crashed: {0}")]
    Crashed(String),
    #[error("broke the protocol: {0}")]
    Malformed(String),
    #[error("failed: {0}")]
    Failed(String),
}

impl Fault {
    pub fn of(self, plugin: &str) -> Error {
        Error { plugin: plugin.into(), fault: self }
    }

    pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Unreadable { path: path.into(), reason: error.to_string() }
    }
}
