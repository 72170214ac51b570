//! Runs a plugin on a root module and on every module instance beneath it.

use std::sync::Arc;

use diagnostic::{Finding, Fix, Needs, RuleInfo, Subject};
use hcl::Edit;
use rlint_sdk::protocol::{Report, Request};
use rlint_sdk::{self as sdk, Host};
use rustc_hash::FxHashMap;
use terraform::Module;
use terraform::eval::Evaluator;

use crate::blocks::Shown;
use crate::files::Files;
use crate::findings::Findings;
use crate::index::Index;
use crate::inherited::{INHERITED_RANGE, Inherited};
use crate::plan::{self, PlanRule};
use crate::repeats::{Found, Repeats};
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

    /// Whether no finding of those rules depends on how many instances there are.
    fn counts_no_instances(&self) -> bool {
        false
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
    let (mut findings, mut errors) = (Findings::new(subject.screen), Vec::new());
    let mut inherited = Inherited::new(subject);
    let mut addresses = Addresses { patterns: plugin.addresses(), by_module: FxHashMap::default() };
    for root in subject.views.iter() {
        // A walk evaluates every `count` and `for_each`, and most roots are about one cloud only.
        if plugin.addresses().is_empty()
            || Index::modules_of(root).all(|it| addresses.of(it).is_empty())
        {
            continue;
        }
        let mut repeats = Repeats::default();
        root.walk(&mut |module| {
            let addresses = addresses.of(module.module());
            if addresses.is_empty() || !takes_input(module) {
                return;
            }
            let check = || check_instance(plugin, module, addresses, &mut inherited, &mut errors);
            for (finding, expr) in repeats.found_in(module, check) {
                findings.add(finding, module, expr);
            }
        });
    }
    Outcome { stopped: findings.stopped_rules(), findings: findings.finish(&subject.views), errors }
}

/// The addresses in each module that fit a plugin's patterns.
struct Addresses<'p, 'a> {
    patterns: &'p [String],
    by_module: FxHashMap<*const Module, Vec<&'a str>>,
}

impl<'a> Addresses<'_, 'a> {
    fn of(&mut self, module: &'a Module) -> &[&'a str] {
        let find = || Index::of(module).addresses(self.patterns).collect();
        self.by_module.entry(module).or_insert_with(find)
    }
}

fn check_instance<'a, P: Plugin>(
    plugin: &P,
    module: &Evaluator<'a>,
    addresses: &[&str],
    inherited: &mut Inherited<'a>,
    errors: &mut Vec<P::Error>,
) -> Vec<Found<'a>> {
    let addresses = addresses.iter().map(|&it| it.into()).collect();
    let mut found = Vec::new();
    let request = Request::Check { addresses, incomplete: is_incomplete(module) };
    loop {
        let (world, shown) = (plugin.world(), Shown::default());
        let mut session = Session { module, world, shown, inherited };
        match plugin.check(&request, &mut session) {
            Ok(report) => {
                let problems = take_report(report, &session.shown, &mut found);
                errors.extend(problems.into_iter().map(|it| plugin.error(it)));
            }
            Err(error) => errors.push(error),
        }
        if !inherited.next_round() {
            return found;
        }
    }
}

fn take_report<'a>(report: Report, shown: &Shown<'a>, found: &mut Vec<Found<'a>>) -> Vec<Problem> {
    let mut problems: Vec<_> = report.errors.into_iter().map(Problem::Failed).collect();
    // The caller that has an inherited block is linted itself.
    for finding in report.findings.into_iter().filter(|it| it.range != INHERITED_RANGE) {
        match place(shown, finding, found.last().map(|(last, _)| last)) {
            Ok(placed) => found.push(placed),
            Err(reason) => problems.push(Problem::Malformed(reason)),
        }
    }
    problems
}

/// Whether anything that the root module writes can reach this instance.
pub fn takes_input(module: &Evaluator) -> bool {
    module.caller().is_none_or(|(caller, call)| call.has_inputs() && takes_input(caller))
}

/// Callers count, since the module inherits their provider blocks.
fn is_incomplete(module: &Evaluator) -> bool {
    module.module().is_broken() || module.caller().is_some_and(|(caller, _)| is_incomplete(caller))
}

/// Finds the text that a guest's finding is about. It shares its rule with the `last`, if it can.
fn place<'a>(
    shown: &Shown<'a>,
    reported: sdk::Finding,
    last: Option<&Finding>,
) -> Result<Found<'a>, String> {
    let Shown { files, expressions, .. } = shown;
    let blame = |reason| format!("in a finding of {}, {reason}", reported.rule);
    let location = files.location(reported.range).map_err(blame)?;
    let fix = reported.fix.map(|fix| checked_fix(files, reported.range.file, fix));
    let fix = fix.transpose().map_err(blame)?;
    let rule = match last {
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
    // A plugin writes native syntax.
    if !location.file.is_json() {
        finding.fix = fix.map(Box::new);
    }
    Ok((finding, expressions.get(&reported.range).copied()))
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
