//! Runs a plugin on a root module and on every module instance beneath it.

use std::sync::Arc;

use diagnostic::{Finding, Fix, Needs, RuleInfo, Subject};
use hcl::Edit;
use rlint_sdk::protocol::{Report, Request};
use rlint_sdk::{self as sdk, Host};
use terraform::eval::{Blame, Evaluator};

use crate::blocks::Shown;
use crate::files::Files;
use crate::findings::Findings;
use crate::index::Index;
use crate::inherited::{INHERITED_RANGE, Inherited};
use crate::plan::{self, PlanRule};
use crate::session::{Session, World};

/// A configured guest, however it runs.
pub trait Plugin {
    type Error;

    /// Patterns of the blocks that it cares about.
    fn addresses(&self) -> &[String];

    fn check(&self, request: &Request, host: &mut dyn Host) -> Result<Report, Self::Error>;

    fn error(&self, problem: Problem) -> Self::Error;

    /// What it may learn beyond the module.
    fn world(&self) -> World<'_>;

    /// Patterns of the blocks that its rules about plans care about.
    fn plan_addresses(&self) -> &[String] {
        &[]
    }

    fn check_plan(&self, _: &Request, _: &mut dyn Host) -> Result<sdk::plan::Report, Self::Error> {
        Ok(sdk::plan::Report::default())
    }

    /// One of its rules about plans, if that runs.
    fn plan_rule(&self, _name: &str) -> Option<PlanRule> {
        None
    }
}

/// What is wrong with a report.
#[derive(Debug)]
pub enum Problem {
    /// The guest says that a rule could not finish.
    Failed(String),
    /// A finding or its fix does not fit the files.
    Malformed(String),
}

pub struct Outcome<'a, E> {
    /// All in the root module, and without the repeats that instances of one block give.
    pub findings: Vec<Finding<'a>>,
    pub errors: Vec<E>,
    /// The names of the rules that exceeded their [`Quota`](diagnostic::Quota).
    pub stopped: Vec<String>,
}

/// A plugin that fails costs only its own findings in that module instance or plan.
pub fn check<'a, P: Plugin>(plugin: &P, subject: &Subject<'a>) -> Outcome<'a, P::Error> {
    let mut outcome = check_modules(plugin, subject);
    if !plugin.plan_addresses().is_empty() {
        let mut of_plans = plan::check(plugin, subject);
        outcome.findings.append(&mut of_plans.findings);
        outcome.errors.append(&mut of_plans.errors);
        outcome.stopped.append(&mut of_plans.stopped);
    }
    outcome
}

fn check_modules<'a, P: Plugin>(plugin: &P, subject: &Subject<'a>) -> Outcome<'a, P::Error> {
    if plugin.addresses().is_empty() {
        return Outcome { findings: Vec::new(), errors: Vec::new(), stopped: Vec::new() };
    }
    let (mut findings, mut errors) = (Findings::new(subject.screen), Vec::new());
    let mut inherited = Inherited::new(subject);
    for root in subject.views.iter() {
        root.walk(&mut |module| {
            if takes_input(module) {
                errors.extend(check_instance(plugin, module, &mut inherited, &mut findings));
            }
        });
    }
    Outcome { stopped: findings.stopped_rules(), findings: findings.finish(&subject.views), errors }
}

fn check_instance<'a, P: Plugin>(
    plugin: &P,
    module: &Evaluator<'a>,
    inherited: &mut Inherited<'a>,
    findings: &mut Findings<'a>,
) -> Vec<P::Error> {
    let index = &Index::new(module.module());
    let addresses: Vec<_> = index.find(plugin.addresses()).into_keys().map(String::from).collect();
    let mut errors = Vec::new();
    if addresses.is_empty() {
        return errors;
    }
    let request = Request::Check { addresses, incomplete: is_incomplete(module) };
    loop {
        let (world, shown) = (plugin.world(), Shown::default());
        let mut session = Session { module, index, world, shown, inherited };
        match plugin.check(&request, &mut session) {
            Ok(report) => {
                let problems = take_report(report, &session, findings);
                errors.extend(problems.into_iter().map(|it| plugin.error(it)));
            }
            Err(error) => errors.push(error),
        }
        if !inherited.next_round() {
            return errors;
        }
    }
}

fn take_report<'a>(
    report: Report,
    session: &Session<'_, 'a>,
    findings: &mut Findings<'a>,
) -> Vec<Problem> {
    let mut problems: Vec<_> = report.errors.into_iter().map(Problem::Failed).collect();
    for finding in report.findings {
        problems.extend(place(session, finding, findings).err().map(Problem::Malformed));
    }
    problems
}

/// Whether anything that the root module writes can reach this instance.
fn takes_input(module: &Evaluator) -> bool {
    module.caller().is_none_or(|(caller, call)| !call.inputs().is_empty() && takes_input(caller))
}

/// Callers count, since the module inherits their provider blocks.
fn is_incomplete(module: &Evaluator) -> bool {
    module.module().is_broken() || module.caller().is_some_and(|(caller, _)| is_incomplete(caller))
}

/// Adds a guest's finding at each place of the root module that is to blame for it.
fn place<'a>(
    session: &Session<'_, 'a>,
    reported: sdk::Finding,
    findings: &mut Findings<'a>,
) -> Result<(), String> {
    let Shown { files, expressions, .. } = &session.shown;
    // The caller that has the block is linted itself.
    if reported.range == INHERITED_RANGE {
        return Ok(());
    }
    let blame = |reason| format!("in a finding of {}, {reason}", reported.rule);
    let location = files.location(reported.range).map_err(blame)?;
    let fix = reported.fix.map(|fix| checked_fix(files, reported.range.file, fix));
    let fix = fix.transpose().map_err(blame)?;
    let rule = match findings.last() {
        Some(last) if last.rule.name == reported.rule && last.severity == reported.severity => {
            Arc::clone(&last.rule)
        }
        _ => Arc::new(RuleInfo {
            name: reported.rule.into(),
            severity: reported.severity,
            summary: reported.summary.into(),
            page: String::new(),
            link: reported.link,
            aliases: Vec::new(),
            needs: Needs::default(),
        }),
    };
    let mut finding = Finding::new(&rule, location.into(), &reported.message);
    finding.is_secret = reported.secret;
    let (module, expr) = (session.module, expressions.get(&reported.range).copied());
    // A plain run says no more than tflint does.
    let is_explained =
        module.mode().plans() || module.configuration().options().environment.is_some();
    let blame = is_explained.then(|| Blame::new(module, location, expr).in_root(module));
    if module.is_root() {
        // A plugin writes native syntax.
        if !location.file.is_json() {
            finding.fix = fix.map(Box::new);
        }
        findings.add(finding, module, blame.as_ref());
    } else if let Some(expr) = expr
        && module.module().shared(location.file).is_some()
    {
        let mut trails = module.trace(expr);
        if trails.is_empty() && module.mode().plans() {
            trails.extend(blame.as_ref().and_then(Blame::through_arguments));
        }
        for trail in trails {
            let mut blamed = Finding { location: trail[0].into(), ..finding.clone() };
            blamed.passed_through(&trail);
            findings.add(blamed, module, blame.as_ref());
        }
    }
    Ok(())
}

fn checked_fix(files: &Files, file: u32, fix: sdk::Fix) -> Result<Fix, String> {
    let mut edits = Vec::new();
    for edit in fix.edits {
        if edit.range.file != file {
            return Err("an edit is in another file".into());
        }
        edits.push(Edit::replace(files.location(edit.range)?.span, edit.text));
    }
    edits.sort_by_key(|edit| edit.span);
    if !edits.is_sorted_by(|first, next| first.span.end <= next.span.start) {
        return Err("two edits overlap".into());
    }
    Ok(Fix::new(fix.safety, edits))
}
