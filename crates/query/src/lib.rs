//! Answers a plugin's questions about a module, for rlint and for ruleset authors' [`testing`].
//!
//! [`check`] leads each [`Plugin`] through a root module and the modules that it calls, and turns
//! what the plugin reports into [`Finding`]s that are safe to show and to apply.

mod blocks;
mod check;
mod describe;
mod files;
mod findings;
mod index;
mod inherited;
mod lines;
mod patterns;
mod plan;
mod providers;
mod repeats;
mod session;
pub mod testing;
mod values;

pub use check::{Outcome, Plugin, Problem, check, takes_input};
pub use describe::rule_info;
pub use diagnostic::{Finding, Fix};
pub use findings::Findings;
pub use plan::PlanRule;
pub use providers::ProviderBlock;
pub use session::{Cloud, NoModule, World};
