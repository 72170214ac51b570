//! The rlint program.
//!
//! [`cli`] and [`lsp`] each ask the [`engine`] for a run. It finds the modules, gives each its
//! [`config`] and checks it with the built-in rules and each [`plugin`]. [`output`] writes the
//! report in any of its formats.

pub mod cli;
pub mod config;
pub mod engine;
mod glob_index;
pub mod lsp;
pub mod output;
pub mod plugin;
mod staging;
mod suggest;

pub use cloud::tls;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
