//! Decides which of a module's findings are reported, and with what severity.

mod annotations;
mod file_patterns;
mod idle;
mod repeats;

use std::path::{Path, PathBuf};

use diagnostic::{Finding, Place};
use files::FileSystem;

pub use annotations::{FILE_MARKER, LINE_MARKER};
pub(super) use file_patterns::FilePatterns;
pub(super) use idle::idle_ignores;
pub(super) use repeats::drop_repeats;

use super::discover::GitIgnores;
use super::settings::Job;
use annotations::Annotations;

pub(super) struct Filter<'a> {
    pub annotations: Annotations<'a>,
    job: &'a Job,
    files: &'a FileSystem,
    file_patterns: &'a FilePatterns,
    git_ignores: &'a GitIgnores,
}

impl<'a> Filter<'a> {
    pub(super) fn new(
        job: &'a Job,
        files: &'a FileSystem,
        file_patterns: &'a FilePatterns,
        git_ignores: &'a GitIgnores,
    ) -> Self {
        Self { annotations: Annotations::default(), job, files, file_patterns, git_ignores }
    }

    /// Refuses what is ignored, filtered out or excluded, and gives the rest the project's severity.
    pub(super) fn admits(&self, finding: &mut Finding) -> bool {
        let Job { module, profile } = self.job;
        let rule = &*finding.rule.name;
        let absent: PathBuf;
        let file = match finding.location {
            Place::At(at) => {
                let is_ignorable =
                    || profile.config.rules.get(rule).is_none_or(|block| block.ignorable);
                // Annotations come first, since they note that they were of use.
                if self.annotations.cover(rule, at) && is_ignorable() {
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
        if !self.file_patterns.keep(&module.folder, file)
            || (finding.rule.needs.skips_git_ignored
                && self.git_ignores.cover(self.files, &absolute()))
        {
            return false;
        }
        if let Some(project) = &module.project {
            if project.excludes(&absolute()) {
                return false;
            }
            if let Some((severity, _)) = project.severities.get(rule) {
                finding.severity = *severity;
            }
        }
        true
    }
}
