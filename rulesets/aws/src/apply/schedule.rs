//! The forms of `cron(…)` and `rate(…)`, which the provider takes as any text.

use rlint_sdk::plan::Plan;

const EVENT_RULE: &str = "aws_cloudwatch_event_rule";
const TYPES: [&str; 4] =
    [EVENT_RULE, "aws_scheduler_schedule", "aws_backup_plan", "aws_glue_trigger"];
const PATHS: [&str; 3] = ["schedule_expression", "rule.schedule", "schedule"];

pub(super) fn check(plan: &mut Plan) {
    for instance in common::resources(plan, &TYPES, PATHS) {
        for argument in PATHS.iter().flat_map(|path| instance.body.arguments_at(path)) {
            let Some(text) = argument.value.as_str() else { continue };
            let inside = |name| text.strip_prefix(name)?.strip_suffix(')');
            let problem = match (inside("cron("), inside("rate(")) {
                (Some(line), _) => cron_problem(line, instance.type_name == "aws_backup_plan"),
                (_, Some(rate)) if instance.type_name == EVENT_RULE => rate_problem(rate),
                _ if text.split_whitespace().count() >= 5 && !text.contains('(') => {
                    Some("a cron line is written `cron(…)`, with six fields".into())
                }
                _ => None,
            };
            if let Some(problem) = problem {
                plan.report(argument.place, format!("{text:?} is no valid schedule; {problem}"));
            }
        }
    }
}

fn cron_problem(line: &str, is_year_optional: bool) -> Option<String> {
    let fields: Vec<_> = line.split_whitespace().collect();
    if fields.len() != 6 && !(is_year_optional && fields.len() == 5) {
        return Some(format!(
            "AWS's cron lines have six fields, the last for the year, and this has {}",
            fields.len()
        ));
    }
    ((fields[2] == "?") == (fields[4] == "?"))
        .then(|| "exactly one of the day of the month and the day of the week must be `?`".into())
}

fn rate_problem(rate: &str) -> Option<String> {
    let (count, unit) = rate.split_once(' ')?;
    let singular = unit.strip_suffix('s').unwrap_or(unit);
    if !["minute", "hour", "day"].contains(&singular) {
        return Some("a rate is in minutes, hours or days".into());
    }
    match (count.parse::<u64>().ok()?, singular == unit) {
        (0, _) => Some("a rate is at least 1".into()),
        (1, false) => Some(format!("write `rate(1 {singular})`")),
        (2.., true) => Some(format!("write `rate({count} {unit}s)`")),
        _ => None,
    }
}
