//! The rlint program.
//!
//! [`cli`] turns arguments into a run of the [`engine`], which finds the modules, gives each its
//! [`config`] and checks it with the built-in rules and each [`plugin`]. The result is a
//! [`report`], which [`output`] writes in any of its formats. [`fix`] mends the files.

pub mod cli;
pub mod config;
pub mod engine;
pub mod fix;
pub mod lsp;
pub mod output;
mod paths;
pub mod plugin;
pub mod report;
mod staging;
mod suggest;

pub use cloud::tls;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
