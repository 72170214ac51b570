//! Decides which of a module's findings are reported, and with what severity.

mod annotations;
mod file_patterns;
mod idle;
mod limits;
mod repeats;
mod skipped_calls;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use diagnostic::{Error, Finding, Place, RuleInfo, Screen, is_skipped};
use files::FileSystem;
use hcl::File;

pub use annotations::{FILE_MARKER, LINE_MARKER};
pub(super) use file_patterns::{FileMatches, FilePatterns};
pub(super) use idle::idle_ignores;
pub use limits::MAX_FINDINGS_VARIABLE;
pub(super) use limits::{FindingLimits, RunFindings};
pub(super) use repeats::drop_repeats;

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
        if let Some(project) = &self.job.module.project
            && let Some((severity, _)) = project.severities.get(&*finding.rule.name)
        {
            finding.severity = *severity;
        }
        self.shows(&finding.rule, finding.location) && !self.is_skipped_on_the_way(finding)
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
}

impl Screen for Filter<'_> {
    fn limit(&self) -> usize {
        self.run.limit
    }

    fn shows(&self, rule: &RuleInfo, place: Place) -> bool {
        let module = &self.job.module;
        let absent: PathBuf;
        let file = match place {
            Place::At(at) => {
                // Annotations come first, since they note that they were of use.
                let is_ignored = self.annotations.borrow_mut().cover(&rule.name, at);
                if (is_ignored || is_skipped(at, &rule.aliases)) && self.is_ignorable(rule) {
                    return false;
                }
                Path::new(at.file.name())
            }
            Place::Absent { name, .. } => {
                absent = module.folder.path.join(name).into();
                &absent
            }
        };
        let absolute = || self.files.absolute(file);
        self.run.file_patterns.keep(&module.folder, file)
            && !(rule.needs.skips_git_ignored
                && self.run.git_ignores.cover(self.files, &absolute()))
            && !module.project.as_ref().is_some_and(|project| project.excludes(&absolute()))
    }
}
