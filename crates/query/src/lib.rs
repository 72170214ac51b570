//! Answers a plugin's questions about a module, for rlint and for ruleset authors' [`testing`].
//!
//! [`check`] leads each [`Plugin`] through a root module and the modules that it calls, and turns
//! what the plugin reports into [`Finding`]s that are safe to show and to apply.

mod addresses;
mod blocks;
mod check;
mod files;
mod lines;
mod patterns;
mod providers;
mod secrets;
mod session;
pub mod testing;
mod values;

pub use check::{Finding, Fix, Outcome, Plugin, Problem, check};
pub use providers::ProviderBlock;
pub use secrets::is_credential;
pub use session::{Cloud, NoModule, World};
