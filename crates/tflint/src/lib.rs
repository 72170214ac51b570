//! Runs tflint's plugins, which are Go programs that speak gRPC.
//!
//! [`GoRuleset::start`] makes a [`Ruleset`](diagnostic::Ruleset) of a [`Launch`]. The caller decides
//! whether the program may run at all. No thread or runtime exists until a plugin starts.

mod check;
mod config;
mod content;
mod cty;
mod fault;
mod fixes;
mod plugin;
mod process;
mod ruleset;
mod runner;
mod session;
mod source;
pub mod wire;

pub use check::{Outcome, check};
pub use config::{ConfigFile, Launch};
pub use fault::Fault;
pub use plugin::{Answer, Plugin};
pub use ruleset::GoRuleset;
pub use session::Sessions;
