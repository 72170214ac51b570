//! Rules about a whole root: every instance in it and in the modules that it calls, with the values
//! of a first plan.
//!
//! ```
//! use rlint_sdk::plan::{Plan, Preset};
//! use rlint_sdk::{Query, Rule, Severity};
//!
//! const QUEUE_BY_NAME: Rule = Rule::on_plan("acme_queue_by_name", Severity::Error, check)
//!     .on(&["resource.acme_worker"])
//!     .preset(Preset::Strict);
//!
//! fn check(plan: &mut Plan) {
//!     for worker in plan.instances(vec![Query::resource("acme_worker").attribute("queue_id")]) {
//!         if let Some(queue) = worker.body.argument("queue_id")
//!             && queue.value.origin().is_some_and(|origin| origin.attribute == "name")
//!         {
//!             plan.report(queue.place, "this is a queue's name; use its `id`");
//!         }
//!     }
//! }
//! ```

pub use crate::plan_context::Plan;
pub use crate::planned::{
    Argument, Block, Data, Finding, Instance, Origin, Place, Preset, Report, Standing,
    Surroundings, Value,
};
