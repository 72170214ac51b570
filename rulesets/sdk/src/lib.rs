//! The plugin protocol of rlint, and the API for writing rulesets.
//!
//! A ruleset is a list of rules and one call of [`export!`]. The same source builds as a WASM
//! module and as a native library.
//!
//! ```
//! use rlint_sdk::{Context, Query, Rule, Ruleset, Severity};
//!
//! const PUBLIC_QUEUE: Rule = Rule::new("acme_public_queue", Severity::Warning, check)
//!     .about("Finds queues that anyone can read.")
//!     .on(&["resource.acme_queue"]);
//!
//! fn check(ctx: &mut Context) {
//!     for queue in ctx.blocks(Query::resource("acme_queue").attribute("public")) {
//!         if let Some(public) = queue.attribute("public")
//!             && public.value.as_bool() == Some(true)
//!         {
//!             ctx.report(public.value_range, "anyone can read this queue; set `public = false`");
//!         }
//!     }
//! }
//!
//! pub static RULESET: Ruleset = Ruleset::new("acme", "1.0.0").rules(&[PUBLIC_QUEUE]);
//! rlint_sdk::export!(RULESET);
//! ```

pub mod abi;
mod block;
mod context;
mod finding;
mod guest;
mod options;
pub mod plan;
mod plan_context;
mod planned;
pub mod protocol;
mod query;
mod rule;
mod ruleset;
pub mod schema;
mod value;
pub mod values;

pub use block::{Attribute, Block, Provider};
pub use context::{Context, Host};
pub use finding::{Edit, Finding, Fix, Range, Safety, Severity};
pub use guest::Guest;
pub use protocol::{CloudLookup, RuleInfo};
pub use query::{Query, Select, address_matches};
pub use rule::Rule;
pub use ruleset::Ruleset;
pub use value::Value;
pub use values::{Constraint, ValueTable};
