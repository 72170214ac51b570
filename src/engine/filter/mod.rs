//! Decides which of a module's findings are reported, and with what severity.

mod annotations;
mod file_patterns;
mod idle;
mod known;
mod limits;
mod linked;
mod repeats;
mod skipped_calls;
mod tally;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use diagnostic::{Error, Finding, Place, RuleInfo, Screen, Severity, is_skipped};
use files::{AbsolutePath, FileSystem};
use hcl::File;

pub use annotations::{FILE_MARKER, LINE_MARKER};
pub(super) use file_patterns::{FileMatches, FilePatterns};
pub(super) use idle::idle_ignores;
pub(super) use known::{Known, Origin, Subtracted};
pub use limits::MAX_FINDINGS_VARIABLE;
pub(super) use limits::{FindingLimits, RunFindings};
pub(super) use linked::{RealNames, SharedNames};
pub(super) use repeats::drop_repeats;
pub(super) use tally::{Counted, Key, Tally, in_real_folder, place};

use super::discover::GitIgnores;
use super::prepare::Workspace;
use super::settings::Job;
use annotations::Annotations;
use skipped_calls::SkippedCalls;

pub(super) struct Filter<'a> {
    annotations: RefCell<Annotations>,
    skipped_calls: SkippedCalls<'a>,
    job: &'a Job,
    files: &'a FileSystem,
    run: &'a RunFilter<'a>,
}

/// What the filters of one run's modules share.
pub(super) struct RunFilter<'e> {
    pub file_patterns: FileMatches<'e>,
    pub git_ignores: GitIgnores,
    /// On the findings of one rule in one module.
    pub limit: usize,
    /// The least severity that is reported.
    pub least_shown: Severity,
}

impl RunFilter<'_> {
    /// The same for another tree.
    pub(super) fn for_other_files(&self) -> Self {
        let git_ignores = GitIgnores::default();
        Self { file_patterns: self.file_patterns.afresh(), git_ignores, ..*self }
    }

    /// That of a rule's findings in `file`, or `None` if they are not reported there.
    pub(super) fn severity(
        &self,
        job: &Job,
        rule: &str,
        usual: Severity,
        file: &AbsolutePath,
    ) -> Option<Severity> {
        let severity = match &job.module.project {
            Some(project) if project.excludes(file) => None,
            Some(project) => project.severity(rule, usual, file),
            None => Some(usual),
        };
        severity.filter(|&severity| severity >= self.least_shown)
    }
}

impl<'a> Filter<'a> {
    pub(super) fn new(job: &'a Job, workspace: &'a Workspace, run: &'a RunFilter<'a>) -> Self {
        run.file_patterns.meet_files_in(&job.module.folder);
        let skipped_calls = SkippedCalls::new(workspace.search(job.module.dialect));
        Self { annotations: RefCell::default(), skipped_calls, job, files: workspace.files(), run }
    }

    /// Takes note of a file that is checked, whether or not it has findings.
    pub(super) fn read(&self, file: &File) {
        self.annotations.borrow_mut().read(file);
        self.run.file_patterns.keep(&self.job.module.folder, file.name().as_ref());
    }

    /// The misplaced comments in the files so far.
    pub(super) fn take_errors(&self) -> Vec<Error> {
        std::mem::take(&mut self.annotations.borrow_mut().errors)
    }

    /// Refuses what is ignored, filtered out or excluded, and gives the rest the project's severity.
    pub(super) fn admits(&self, finding: &mut Finding) -> bool {
        let Some(severity) = self.severity(&finding.rule, finding.severity, finding.location)
        else {
            return false;
        };
        finding.severity = severity;
        !self.is_skipped_on_the_way(finding)
    }

    /// Whether another tool's comment hides it in a called module, or at every call of this one.
    fn is_skipped_on_the_way(&self, finding: &Finding) -> bool {
        let rule = &finding.rule;
        let mut trail = finding.callers().filter_map(|place| place.in_file());
        !rule.aliases.is_empty()
            && self.is_ignorable(rule)
            && (trail.any(|at| is_skipped(at, &rule.aliases))
                || self.skipped_calls.cover(&self.job.module.folder.path, rule))
    }

    fn is_ignorable(&self, rule: &RuleInfo) -> bool {
        self.job.profile.config.rules.get(&*rule.name).is_none_or(|block| block.ignorable)
    }

    /// Whether neither `--filter` nor `exclude` drops the findings in `file`.
    pub(super) fn reports_on(&self, file: &Path) -> bool {
        self.run.file_patterns.keep(&self.job.module.folder, file) && !self.excludes(file)
    }

    pub(super) fn excludes(&self, file: &Path) -> bool {
        let project = self.job.module.project.as_ref();
        project.is_some_and(|project| project.excludes(&self.files.absolute(file)))
    }

    /// `None` if the finding is hidden.
    fn severity(&self, rule: &RuleInfo, usual: Severity, place: Place) -> Option<Severity> {
        let module = &self.job.module;
        let absent: PathBuf;
        let file = match place {
            Place::At(at) => {
                // Annotations come first, since they note that they were of use.
                let is_ignored = self.annotations.borrow_mut().cover(&rule.name, at);
                if (is_ignored || is_skipped(at, &rule.aliases)) && self.is_ignorable(rule) {
                    return None;
                }
                Path::new(at.file.name())
            }
            Place::Absent { name, .. } => {
                absent = module.folder.path.join(name).into();
                &absent
            }
        };
        let absolute = || self.files.absolute(file);
        if !self.run.file_patterns.keep(&module.folder, file)
            || (rule.needs.skips_git_ignored && self.run.git_ignores.cover(self.files, &absolute()))
        {
            return None;
        }
        if module.project.is_none() {
            return (usual >= self.run.least_shown).then_some(usual);
        }
        self.run.severity(self.job, &rule.name, usual, &absolute())
    }
}

impl Screen for Filter<'_> {
    fn limit(&self) -> usize {
        self.run.limit
    }

    fn shows(&self, rule: &RuleInfo, place: Place) -> bool {
        self.severity(rule, rule.severity, place).is_some()
    }
}
