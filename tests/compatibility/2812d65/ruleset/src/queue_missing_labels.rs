use rlint_sdk::{Context, Query, Rule, Severity};
use serde::Deserialize;

pub const RULE: Rule = Rule::new("acme_queue_missing_labels", Severity::Warning, check)
    .about("Finds queues that lack one of the `labels` that the rule's block lists.")
    .on(&["resource.acme_queue"])
    .finds_omissions()
    .options::<Options>()
    .off_by_default();

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    labels: Vec<String>,
}

fn check(ctx: &mut Context) {
    let options: Options = ctx.options();
    for queue in ctx.blocks(Query::resource("acme_queue").attribute("labels")) {
        let labels = queue.attribute("labels");
        // An unknown map may hold any key.
        if labels.is_some_and(|labels| !labels.value.is_known()) {
            continue;
        }
        let range = labels.map_or(queue.header, |labels| labels.value_range);
        for key in &options.labels {
            if labels.and_then(|labels| labels.value.get(key)).is_none() {
                ctx.report(range, format!("add the label {key:?}"));
            }
        }
    }
}
