//! A team's own rules, written in HCL.
//!
//! [`read`] turns a rule file into [`HouseRule`]s, and [`HouseRules`] runs them: `walk` visits each
//! instance in the plans, `judge` evaluates one rule for one instance, and `values` gives `self`
//! and the other names their meaning.

mod examples;
mod judge;
mod message;
mod pattern;
mod read;
mod rule;
mod ruleset;
mod usage;
mod values;
mod walk;

pub use examples::test_examples;
pub use read::read;
pub use rule::HouseRule;
pub use ruleset::HouseRules;
