//! Runs a plugin's rules about plans on each environment of a root.

mod copy;
mod mistake;
mod placing;
mod rows;
mod sameness;
mod session;
mod tree;
mod values;
mod wanted;

use std::collections::BTreeSet;
use std::sync::Arc;

use diagnostic::{RuleInfo, Subject};
use rlint_sdk::protocol::Request;
use terraform::eval::Evaluator;

use crate::check::{Outcome, Plugin, Problem};
use crate::index::Index;
use mistake::Mistake;
use placing::Placer;
use rows::Rows;
use session::Session;

/// What the host must know of a rule about plans to place its findings.
#[derive(Clone)]
pub struct PlanRule {
    pub info: Arc<RuleInfo>,
    /// Whether it says that Terraform will fail, which an instance that is absent cannot make it do.
    pub finds_failures: bool,
}

pub(crate) fn check<'a, P: Plugin>(plugin: &P, subject: &Subject<'a>) -> Outcome<'a, P::Error> {
    let mut errors = Vec::new();
    let mut run = |top: &Evaluator<'a>| mistakes(plugin, subject, top, &mut errors);
    let mut placer = Placer::new(subject.screen);
    for plan in subject.plans.iter() {
        placer.add_plan(plan, &mut run);
    }
    let (findings, stopped) = placer.finish(&subject.plans);
    Outcome { findings, errors, stopped }
}

/// What the plugin finds in `top` and beneath it.
fn mistakes<'a, P: Plugin>(
    plugin: &P,
    subject: &Subject<'a>,
    top: &Evaluator<'a>,
    errors: &mut Vec<P::Error>,
) -> Vec<Mistake<'a>> {
    let addresses = addresses(top, plugin.plan_addresses());
    // What could not be read may override anything.
    if addresses.is_empty() || top.module().is_broken() {
        return Vec::new();
    }
    let request = Request::CheckPlan { addresses };
    let mut check = |rows: Option<&mut Rows<'a>>| {
        reported(plugin, &request, Session::new(subject, top, plugin.world(), rows), errors)
    };
    let with_short_rows = || {
        let mut rows = Rows::default();
        let shown = check(Some(&mut rows));
        rows.complete(shown)
    };
    let may_shorten_rows = plugin.counts_no_instances() && top.is_root();
    let found = if may_shorten_rows { top.try_shortcut(with_short_rows) } else { None };
    found.unwrap_or_else(|| check(None))
}

fn reported<'a, P: Plugin>(
    plugin: &P,
    request: &Request,
    mut session: Session<'_, 'a>,
    errors: &mut Vec<P::Error>,
) -> Vec<Mistake<'a>> {
    let report = match plugin.check_plan(request, &mut session) {
        Ok(report) => report,
        Err(error) => {
            errors.push(error);
            return Vec::new();
        }
    };
    errors.extend(report.errors.into_iter().map(|reason| plugin.error(Problem::Failed(reason))));
    let mut mistakes = Vec::new();
    for finding in report.findings {
        let name = finding.rule.clone();
        let rule = plugin.plan_rule(&name).ok_or_else(|| "no such rule runs".to_owned());
        match rule.and_then(|rule| Mistake::new(rule, finding, &session.places)) {
            Ok(mistake) => mistakes.push(mistake),
            Err(reason) => {
                let problem = Problem::Malformed(format!("in a finding of {name}, {reason}"));
                errors.push(plugin.error(problem));
            }
        }
    }
    mistakes
}

/// Those that fit `patterns`, of the blocks in all the modules of a plan. Nothing is evaluated.
fn addresses(plan: &Evaluator, patterns: &[String]) -> Vec<String> {
    let found = Index::modules_of(plan).flat_map(|it| Index::of(it).planned_addresses(patterns));
    BTreeSet::from_iter(found).into_iter().map(String::from).collect()
}
