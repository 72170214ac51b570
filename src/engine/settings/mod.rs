//! Gives each module its config, and makes of each config the rulesets that check it.

mod catalogue;
mod environments;
mod go_plugins;
mod house_rules;
mod job;
mod notes;
mod plan;
mod plan_rules;
mod profile;
mod profiles;
mod providers;
mod rule_names;
mod setup;
mod var_pipes;

pub(super) use job::Job;
pub(super) use plan::{Plan, Planner};
pub use profile::Profile;
pub(super) use rule_names::check_rule_flags;
pub(super) use setup::Setup;
