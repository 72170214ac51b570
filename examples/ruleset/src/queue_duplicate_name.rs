use std::collections::BTreeMap;

use rlint_sdk::plan::{Plan, Preset};
use rlint_sdk::{Query, Rule, Severity};

pub(crate) const RULE: Rule = Rule::on_plan("acme_queue_duplicate_name", Severity::Error, check)
    .about("Finds two queues of one name, in a root and the modules that it calls.")
    .on(&["resource.acme_queue"])
    .preset(Preset::Strict);

fn check(plan: &mut Plan) {
    let queues = plan.instances(vec![Query::resource("acme_queue").attribute("name")]);
    let mut taken = BTreeMap::new();
    for queue in queues.iter().filter(|queue| !queue.may_be_absent) {
        let Some(name) = queue.body.argument("name") else { continue };
        let Some(text) = name.value.as_str() else { continue };
        let (first, place) =
            *taken.entry((&queue.provider, text)).or_insert((&queue.address, name.place));
        if place != name.place {
            plan.report(name.place, format!("{first} is named {text:?} too")).earlier(place);
        }
    }
}
