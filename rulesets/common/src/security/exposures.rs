//! The exposures that one resource shows by itself, from a table whose rows have a resource type, a
//! rule, a nested block, a condition and a message.

use std::rc::Rc;

use rlint_sdk::Query;
use rlint_sdk::plan::{Instance, Place, Plan};

use crate::condition::Condition;
use crate::table::Table;

struct Exposure {
    rule: &'static str,
    message: &'static str,
    instance: Rc<Instance>,
    place: Place,
    causes: Vec<Place>,
}

/// Reports those of the rule that is running.
pub fn check(plan: &mut Plan, table: Table) {
    check_unless(plan, table, |_, _| false);
}

/// The same, but for those in instances that something else closes.
pub fn check_unless(
    plan: &mut Plan,
    table: Table,
    is_closed: impl Fn(&mut Plan, &Instance) -> bool,
) {
    let (rule, all) = (plan.rule(), plan.shared(|plan| find_all(plan, table)));
    for exposure in all.iter().filter(|it| it.rule == rule) {
        if !is_closed(plan, &exposure.instance) {
            plan.report(exposure.place, exposure.message).causes(exposure.causes.iter().copied());
        }
    }
}

/// One question serves every rule.
fn find_all(plan: &mut Plan, table: Table) -> Vec<Exposure> {
    let query = |type_name| {
        let rows = table.rows_of(type_name);
        let paths =
            Vec::from_iter(rows.flat_map(|[_, nested, it]| Condition::parse(it).paths(nested)));
        (!paths.is_empty()).then(|| Query::resource(type_name).attributes(paths))
    };
    let (queries, mut all) = (plan.types("resource").filter_map(query).collect(), Vec::new());
    for instance in plan.instances(queries).into_iter().map(Rc::new) {
        for [rule, nested, condition, message] in table.rows_of(&instance.type_name) {
            let condition = Condition::parse(condition);
            for block in instance.body.blocks_at(nested) {
                if let Some(evidence) = condition.evidence(&instance.body, block) {
                    // The first term is the exposure, and the others are what would excuse it.
                    let place = evidence.by_term[0].unwrap_or(block.header);
                    let (instance, causes) = (Rc::clone(&instance), evidence.read);
                    all.push(Exposure { rule, message, instance, place, causes });
                }
            }
        }
    }
    all
}
