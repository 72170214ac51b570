use rlint_sdk::{Context, Edit, Query, Rule, Safety, Severity};

pub const RULE: Rule = Rule::new("acme_queue_renamed_argument", Severity::Notice, check)
    .about("Finds `fifo`, which the provider now calls `ordered`.")
    .on(&["resource.acme_queue"])
    .fixable(Safety::Safe);

fn check(ctx: &mut Context) {
    // The name is wrong however many instances there are.
    let query = Query::resource("acme_queue").unexpanded();
    for queue in ctx.blocks(query.attributes(["fifo", "ordered"])) {
        let Some(fifo) = queue.attribute("fifo") else {
            continue;
        };
        let finding = ctx.report(fifo.range(), "`fifo` is now `ordered`");
        // An argument cannot be set twice.
        if queue.attribute("ordered").is_none() {
            finding.fix(Safety::Safe, [Edit::replace(fifo.name_range, "ordered")]);
        }
    }
}
