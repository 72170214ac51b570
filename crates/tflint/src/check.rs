//! Leads a plugin through a root module and the modules that it calls.

use std::collections::BTreeSet;

use diagnostic::{Finding, Subject};
use files::path_text;
use hcl::Expr;
use query::Findings;
use terraform::eval::Evaluator;

use crate::runner::{Checker, Recipient};
use crate::{Fault, Launch, Plugin, fixes};

pub struct Outcome<'a> {
    pub findings: Vec<Finding<'a>>,
    pub faults: Vec<Fault>,
    /// The names of the rules that exceeded their [`Quota`](diagnostic::Quota).
    pub stopped: Vec<String>,
}

/// Checks the root module in each environment, and each instance beneath it.
pub fn check<'a>(plugin: &dyn Plugin, launch: &'a Launch, subject: &Subject<'a>) -> Outcome<'a> {
    // The rules are written for what tflint shows them, and the plans of `--strict` are not that.
    let roots: Vec<_> = subject.views.iter().filter(|it| !it.mode().plans()).cloned().collect();
    let checker = |root| Checker {
        launch,
        plugin,
        root,
        screen: subject.screen,
        original_folder: path_text(subject.sources.files().start()).into_owned(),
    };
    let checkers: Vec<_> = roots.iter().map(checker).collect();
    let (mut findings, mut faults) = (Findings::new(subject.screen), Vec::new());
    for checker in &checkers {
        checker.root.walk(&mut |module| {
            if query::takes_input(module) && !module.module().is_broken() {
                faults.extend(checker.check(module, &mut findings).err());
            }
        });
    }
    let (stopped, mut findings) = (findings.stopped_rules(), findings.finish(&roots));
    if launch.fixes && !subject.written.is_blanked() {
        let mut changed = BTreeSet::new();
        for checker in &checkers {
            faults.extend(fixes::attach(checker, &mut findings, &mut changed).err());
        }
    }
    Outcome { findings, faults, stopped }
}

impl<'a> Recipient<'a> for Findings<'a> {
    fn take_finding(
        &mut self,
        finding: Finding<'a>,
        module: &Evaluator<'a>,
        expr: Option<Expr<'a>>,
    ) -> bool {
        self.add(finding, module, expr);
        false
    }
}
