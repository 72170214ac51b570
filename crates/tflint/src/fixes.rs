//! Gets the edits for a plugin's fixable findings.
//!
//! A plugin sends whole files after each rule, and goes on with the new text. rlint's findings and
//! edits are all about the text as it is. So each file gets one more check, which ends at the first
//! rule that changes it. The engine's next pass brings the next rule's turn.

use std::collections::BTreeSet;
use std::sync::Arc;

use diagnostic::{Finding, RuleInfo, Screen};
use hcl::{Edit, Expr, File};
use terraform::eval::Evaluator;

use crate::Fault;
use crate::runner::{Checker, Recipient};

/// One check, in which the plugin keeps the fixes that are wanted.
struct Round<'a> {
    screen: &'a dyn Screen,
    wanted: Wanted<'a>,
    /// That of the last fix that was kept.
    rule: Option<Arc<RuleInfo>>,
    changes: Vec<(&'a File, Edit)>,
}

enum Wanted<'a> {
    InFile(&'a str),
    OfRule(Arc<RuleInfo>),
}

impl<'a> Recipient<'a> for Round<'a> {
    fn take_finding(
        &mut self,
        finding: Finding<'a>,
        _: &Evaluator<'a>,
        _: Option<Expr<'a>>,
    ) -> bool {
        let is_wanted =
            fixable_file(&finding, self.screen).is_some_and(|file| match &self.wanted {
                Wanted::InFile(name) => file == *name,
                Wanted::OfRule(rule) => finding.rule == *rule,
            });
        if is_wanted {
            self.rule = Some(finding.rule);
        }
        is_wanted
    }

    fn take_changes(&mut self, changes: Vec<(&'a File, Edit)>) {
        self.changes = changes;
    }
}

impl<'a> Round<'a> {
    fn run(checker: &Checker<'_, 'a>, wanted: Wanted<'a>) -> Result<Self, Fault> {
        let mut round = Self { screen: checker.screen, wanted, rule: None, changes: Vec::new() };
        match checker.check(checker.root, &mut round) {
            // A check fails once it has given its changes.
            Err(Fault::Failed(_)) if !round.changes.is_empty() => Ok(round),
            result => result.map(|()| round),
        }
    }

    fn changed_files(&self) -> impl Iterator<Item = &'a str> {
        self.changes.iter().map(|(file, _)| file.name())
    }
}

/// In each file, one finding gets the edit for all those of its rule. `changed` has the files
/// that have got an edit so far.
pub(crate) fn attach<'a>(
    checker: &Checker<'_, 'a>,
    findings: &mut [Finding<'a>],
    changed: &mut BTreeSet<&'a str>,
) -> Result<(), Fault> {
    let screen = checker.screen;
    let files: BTreeSet<_> = findings.iter().filter_map(|it| fixable_file(it, screen)).collect();
    for file in files {
        if changed.contains(file) {
            continue;
        }
        let mut round = Round::run(checker, Wanted::InFile(file))?;
        let Some(rule) = round.rule.clone() else {
            continue;
        };
        // Such a rule may move text between files, so its fixes are applied together or not at all.
        let reaches_further = round.changed_files().any(|name| name != file);
        if reaches_further {
            round = Round::run(checker, Wanted::OfRule(Arc::clone(&rule)))?;
        }
        if round.changed_files().any(|name| changed.contains(name)) {
            continue;
        }
        changed.extend(round.changed_files());
        let mut own = findings.iter_mut().filter(|it| it.rule == rule);
        let carrier = own.find(|it| fixable_file(it, screen) == Some(file));
        let Some(fix) = carrier.and_then(|finding| finding.fix.as_mut()) else {
            continue;
        };
        let changes = round.changes.into_iter();
        if reaches_further {
            fix.followers = changes.map(|(file, edit)| (file.name().into(), edit)).collect();
        } else {
            fix.edits = changes.map(|(_, edit)| edit).collect();
        }
    }
    Ok(())
}

/// The name of the finding's file, if it has a fix and will be reported.
fn fixable_file<'a>(finding: &Finding<'a>, screen: &dyn Screen) -> Option<&'a str> {
    let file = finding.location.in_file()?.file;
    (finding.fix.is_some() && screen.shows(&finding.rule, finding.location)).then(|| file.name())
}
