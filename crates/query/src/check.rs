//! Runs plugins on a root module and on every module instance beneath it.

use hcl::{Edit, Location, Span};
use rlint_sdk::protocol::{Report, Request};
use rlint_sdk::{self as sdk, Host, Safety, Severity};
use rustc_hash::FxHashSet;
use terraform::eval::Evaluator;

use crate::addresses::Index;
use crate::blocks::Shown;
use crate::files::Files;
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
}

/// What is wrong with a report.
#[derive(Debug)]
pub enum Problem {
    /// The guest says that a rule could not finish.
    Failed(String),
    /// A finding or its fix does not fit the files.
    Malformed(String),
}

#[derive(Clone, Debug)]
pub struct Finding<'a> {
    pub rule: String,
    pub severity: Severity,
    pub link: String,
    pub summary: String,
    pub message: String,
    /// Always in the root module.
    pub location: Location<'a>,
    /// For a finding in a called module: each argument that passed the value down, then its use.
    pub callers: Vec<Location<'a>>,
    pub fix: Option<Fix>,
    /// Whether the code at its locations must not be quoted.
    pub is_secret: bool,
}

/// Edits to the file of a finding, in order and without overlap.
#[derive(Clone, Debug)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<Edit>,
}

pub struct Outcome<'a, E> {
    /// Without the repeats that instances of one block give.
    pub findings: Vec<Finding<'a>>,
    pub errors: Vec<E>,
}

/// A plugin that fails costs only its own findings in that module instance.
pub fn check<'a, P: Plugin>(plugins: &[P], root: &Evaluator<'a>) -> Outcome<'a, P::Error> {
    let (mut findings, mut errors) = (Vec::new(), Vec::new());
    if plugins.iter().all(|plugin| plugin.addresses().is_empty()) {
        return Outcome { findings, errors };
    }
    root.walk(&mut |module| {
        if !takes_input(module) {
            return;
        }
        let index = &Index::new(module.module());
        for plugin in plugins {
            let present = index.find(plugin.addresses()).into_keys();
            let addresses: Vec<_> = present.map(String::from).collect();
            if addresses.is_empty() {
                continue;
            }
            let shown = Shown::default();
            let mut session = Session { module, index, world: plugin.world(), shown };
            let incomplete = is_incomplete(module);
            let request = Request::Check { addresses, incomplete };
            match plugin.check(&request, &mut session) {
                Ok(report) => {
                    let mut problems =
                        Vec::from_iter(report.errors.into_iter().map(Problem::Failed));
                    for finding in report.findings {
                        let placed = place(&session, finding, &mut findings);
                        problems.extend(placed.err().map(Problem::Malformed));
                    }
                    errors.extend(problems.into_iter().map(|problem| plugin.error(problem)));
                }
                Err(error) => errors.push(error),
            }
        }
    });
    drop_repeats(&mut findings);
    Outcome { findings, errors }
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
    findings: &mut Vec<Finding<'a>>,
) -> Result<(), String> {
    let Shown { files, expressions, .. } = &session.shown;
    let blame = |reason| format!("in a finding of {}, {reason}", reported.rule);
    let location = files.location(reported.range).map_err(blame)?;
    let fix = reported.fix.map(|fix| checked_fix(files, reported.range.file, fix));
    let fix = fix.transpose().map_err(blame)?;
    let finding = Finding {
        rule: reported.rule,
        severity: reported.severity,
        link: reported.link,
        summary: reported.summary,
        message: reported.message,
        location,
        callers: Vec::new(),
        fix,
        is_secret: reported.secret,
    };
    if session.module.is_root() {
        findings.push(finding);
    } else if let Some(&expr) = expressions.get(&reported.range)
        && session.module.module().shared(location.file).is_some()
    {
        findings.extend(session.module.trace(expr).into_iter().map(|callers| Finding {
            location: callers[0],
            callers,
            fix: None,
            ..finding.clone()
        }));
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
    Ok(Fix { safety: fix.safety, edits })
}

fn drop_repeats(findings: &mut Vec<Finding>) {
    let identity = |at: &Location| -> (*const hcl::File, Span) { (at.file, at.span) };
    let mut seen = FxHashSet::default();
    findings.retain(|finding| {
        let places = std::iter::once(&finding.location).chain(&finding.callers);
        let places: Vec<_> = places.map(identity).collect();
        seen.insert((finding.rule.clone(), finding.message.clone(), places))
    });
}
