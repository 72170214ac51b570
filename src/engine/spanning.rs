//! What can be decided only once every module is checked, from a small summary of each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rules::{Rule, UNUSED_IGNORE};
use rustc_hash::FxHashMap;

use super::{Engine, Job};
use crate::report::{Finding, Report};

/// A message names at most this many modules.
const NAMED: usize = 6;

/// What the other modules of a run need to know about one.
#[derive(Debug, Default)]
pub struct Summary {
    pub(super) claims: Vec<Claim>,
    /// The rules that cannot judge the modules in these folders, which it calls.
    pub(super) exemptions: Vec<(PathBuf, &'static Rule)>,
}

/// Something that only one module may have, such as the place of its state.
#[derive(Debug)]
pub(super) struct Claim {
    pub identity: String,
    /// What to report if another has it too. One that is ignored here still collides elsewhere.
    pub finding: Option<Box<Finding>>,
}

impl Engine {
    /// Completes the reports of a whole run, which are in the order of its jobs.
    pub fn conclude(&self, jobs: &[Job], reports: &mut [Report]) {
        report_shared_claims(jobs, reports);
        keep_one_per_reference(reports);
        self.apply_exemptions(jobs, reports);
    }

    fn apply_exemptions(&self, jobs: &[Job], reports: &mut [Report]) {
        let mut by_folder = FxHashMap::<_, Vec<_>>::default();
        for (folder, rule) in reports.iter_mut().flat_map(|it| it.summary.exemptions.drain(..)) {
            by_folder.entry(self.start.absolute(&folder)).or_default().push(rule.name);
        }
        if by_folder.is_empty() {
            return;
        }
        for (job, report) in jobs.iter().zip(reports) {
            if let Some(exempt) = by_folder.get(&self.start.absolute(&job.module.folder.path)) {
                report.findings.retain(|it| !exempt.iter().any(|rule| rests_on(it, rule)));
            }
        }
    }
}

/// Whether a finding is of `rule`, or says that a comment which ignores `rule` is of no use.
fn rests_on(finding: &Finding, rule: &str) -> bool {
    finding.rule.name == rule
        || (finding.rule.name == UNUSED_IGNORE && finding.message.contains(&format!("`{rule}`")))
}

fn report_shared_claims(jobs: &[Job], reports: &mut [Report]) {
    let mut claimants = FxHashMap::<String, BTreeSet<&Path>>::default();
    for (job, report) in jobs.iter().zip(&*reports) {
        for claim in &report.summary.claims {
            let folders = claimants.entry(claim.identity.clone()).or_default();
            folders.insert(&job.module.folder.path);
        }
    }
    // Many units may take their claim from one line.
    let mut reported = BTreeSet::new();
    for report in reports {
        for Claim { identity, finding } in report.summary.claims.drain(..) {
            let folders = &claimants[&identity];
            if let Some(mut finding) = finding.filter(|_| folders.len() > 1)
                && reported.insert((finding.location.file.clone(), finding.location.start))
            {
                finding.message = format!("{} {}", list(folders), finding.message).into();
                report.findings.push(finding);
            }
        }
    }
}

/// A misspelt name in an included file is one mistake, though it misses another file for each unit.
fn keep_one_per_reference(reports: &mut [Report]) {
    let mut reported = BTreeSet::new();
    for report in reports {
        report.findings.retain(|finding| {
            let Finding { rule, location, .. } = &**finding;
            rule.name != "terragrunt_undefined_reference"
                || reported.insert((location.file.clone(), location.start))
        });
    }
}

fn list(folders: &BTreeSet<&Path>) -> String {
    let names = folders.iter().take(NAMED);
    let mut names: Vec<_> = names.map(|it| format!("`{}`", it.display())).collect();
    let last = match folders.len() - names.len() {
        0 => names.pop().unwrap_or_default(),
        others => format!("{others} more"),
    };
    format!("{} and {last}", names.join(", "))
}
