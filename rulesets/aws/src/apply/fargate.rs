//! Fargate runs only tasks of some sizes.

use common::condition::Condition;
use common::table::{Table, entries};
use rlint_sdk::plan::{Argument, Plan};

/// CPU units, and the sizes of memory in MiB that go with them.
const SIZES: Table = Table(&[include_str!("../../data/fargate_sizes.tsv")]);

pub(super) fn check(plan: &mut Plan) {
    let paths = ["requires_compatibilities", "cpu", "memory"];
    let is_for_fargate = Condition::parse("requires_compatibilities=FARGATE");
    for task in common::resources(plan, &["aws_ecs_task_definition"], paths) {
        if let Some(evidence) = is_for_fargate.evidence(&task.body, &task.body)
            && let (Some(cpu), Some(memory)) =
                (task.body.argument("cpu"), task.body.argument("memory"))
            && let Some(units) = amount(cpu, "vcpu")
        {
            let Some([sizes]) = SIZES.rows_of(&units).next() else {
                let mut all = Vec::from_iter(SIZES.rows().map(|[units]| units));
                all.sort_by_key(|units| (units.len(), *units));
                let message = format!(
                    "Fargate has no size with {units} CPU units; use one of {}",
                    all.join(", ")
                );
                plan.report(cpu.place.max(evidence.read[0]), message).causes([cpu.place]);
                continue;
            };
            if let Some(size) =
                amount(memory, "gb").filter(|it| !entries(sizes).any(|size| size == it))
            {
                let sizes = sizes.replace(',', ", ");
                let message = format!(
                    "Fargate has no size of {units} CPU units with {size} MiB; use one of {sizes}"
                );
                plan.report(cpu.place.max(memory.place), message).causes([cpu.place, memory.place]);
            }
        }
    }
}

/// ECS also takes `0.5 vCPU` and `2 GB`, in which one is 1,024.
fn amount(argument: &Argument, unit: &str) -> Option<String> {
    let text = argument.value.as_str()?.to_ascii_lowercase();
    let (number, factor) =
        text.strip_suffix(unit).map_or((&*text, 1), |number| (number.trim(), 1024));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u64 = [whole, fraction].concat().parse().ok()?;
    Some((digits.checked_mul(factor)? / 10_u64.checked_pow(fraction.len() as u32)?).to_string())
}
