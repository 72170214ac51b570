//! Under `--strict`, a file that modules share through links has each finding once, at its real path.

use std::path::Path;
use std::sync::Arc;

use diagnostic::{Diagnostic, Error, Identity, Label, Location, Report};
use files::{Fence, FileSystem, path_text};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::settings::Job;

/// The real names of a module's files that are links within the repository.
#[derive(Default)]
pub(crate) struct RealNames(FxHashMap<Arc<str>, Arc<str>>);

impl RealNames {
    /// Looks only at the files that `report` or `others` name.
    pub(crate) fn find<'d>(
        files: &FileSystem,
        job: &Job,
        report: &'d Report,
        others: impl Iterator<Item = &'d Box<Diagnostic>>,
    ) -> Self {
        if !job.profile.is_strict {
            return Self::default();
        }
        let findings = report.findings.iter().chain(others).map(|it| &it.location.file);
        let errors = report.errors.iter().flat_map(|it| &it.place).map(|it| &it.location.file);
        let mut names: Vec<_> = findings.chain(errors).collect();
        names.dedup();
        let real_name = |name: &Arc<str>| {
            let path = Path::new(&**name);
            if !files.is_link(path) || !Fence::around(files, &job.module.folder.path).holds(path) {
                return None;
            }
            let real = files.relative(&files.real_path(path).ok()?);
            Some((Arc::clone(name), path_text(&real).into()))
        };
        Self(names.into_iter().filter_map(real_name).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(&self, name: &str) -> Option<&Arc<str>> {
        self.0.get(name)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<str>> {
        self.0.values()
    }

    /// An identity has the real name from the start. A location keeps the link's for the fixer.
    pub(crate) fn rename_identity(&self, identity: Option<&mut Identity>) {
        if let Some(identity) = identity
            && let Some(real) = self.of(&identity.file)
        {
            identity.file = Arc::clone(real);
        }
    }

    pub(crate) fn rename_locations(&self, findings: &mut [Box<Diagnostic>], errors: &mut [Error]) {
        if self.is_empty() {
            return;
        }
        let rename = |location: &mut Location| {
            if let Some(real) = self.of(&location.file) {
                location.file = Arc::clone(real);
            }
        };
        for finding in findings {
            rename(&mut finding.location);
            for Label::Passed(location) | Label::Earlier(location) in &mut finding.labels {
                rename(location);
            }
        }
        for place in errors.iter_mut().flat_map(|error| &mut error.place) {
            rename(&mut place.location);
            self.rename_identity(place.identity.as_deref_mut());
        }
    }
}

/// The real names of all a run's links that have findings.
#[derive(Default)]
pub(crate) struct SharedNames(FxHashSet<Arc<str>>);

impl SharedNames {
    pub(crate) fn add(&mut self, names: &RealNames) {
        self.0.extend(names.all().cloned());
    }

    /// Merges the findings of a sorted report that differ only in what each module would do with them.
    pub(crate) fn merge_repeats(&self, report: &mut Report) {
        if self.0.is_empty() {
            return;
        }
        report.findings.dedup_by(|later, kept| {
            let is_repeat = self.0.contains(&kept.location.file)
                && (&later.location, &later.rule, later.text())
                    == (&kept.location, &kept.rule, kept.text())
                && later.callers().eq(kept.callers());
            if is_repeat {
                kept.severity = kept.severity.max(later.severity);
                kept.is_known &= later.is_known;
                if later.fixed || (later.fix.is_none() && !kept.fixed) {
                    (kept.fix, kept.fixed) = (later.fix.take(), later.fixed);
                }
            }
            is_repeat
        });
    }
}
