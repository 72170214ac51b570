//! The last steps for one module, once its findings no longer point into its trees.

use std::path::Path;

use diagnostic::{Diagnostic, Error};
use files::{FileSystem, folder_in_words};

use super::inventory::Inventory;
use super::{Checker, ModuleResult};
use crate::engine::filter::{Filter, RealNames};
use crate::engine::prepare::Prepared;
use crate::engine::settings::Job;

impl ModuleResult {
    /// Its report is sorted.
    pub(super) fn conclude(
        &mut self,
        checker: &Checker,
        files: &FileSystem,
        job: &Job,
        prepared: &Prepared,
        filter: &Filter,
    ) {
        let claimed = self.claims.iter().flat_map(|(_, claim)| &claim.diagnostic);
        let real_names = RealNames::find(files, job, &self.report, claimed);
        let is_excluded = |name: &str| {
            filter.excludes(Path::new(name))
                || real_names.of(name).is_some_and(|real| filter.excludes(Path::new(&**real)))
        };
        let report = &mut self.report;
        let errors = report.errors.len();
        let is_in_excluded = |it: &Error| it.place.iter().any(|it| is_excluded(&it.location.file));
        report.errors.retain(|error| !is_in_excluded(error));
        if errors > 0 && report.errors.is_empty() && prepared.module.is_broken() {
            report.notes.push(format!(
                "an excluded file of the module in {} does not load, so nothing in that module is \
                 called unused or missing",
                folder_in_words(&job.module.folder.path)
            ));
        }
        report.errors.extend_from_slice(&job.profile.failures);

        if !real_names.is_empty() {
            let keeps = |finding: &mut Box<Diagnostic>| {
                real_names.rename_identity(finding.identity.as_deref_mut());
                !is_excluded(&finding.location.file)
            };
            report.findings.retain_mut(keeps);
            for (_, claim) in &mut self.claims {
                claim.diagnostic.take_if(|finding| !keeps(finding));
            }
        }
        let known = checker.known;
        known.mark(files, &mut report.findings);
        // One by one, since those that will not hold must not count.
        for (_, claim) in &mut self.claims {
            known.mark(files, &mut claim.diagnostic);
        }

        report.extent.modules = usize::from(prepared.own_files().next().is_some());
        if checker.detail.inventory {
            self.inventory = Some(Box::new(Inventory::of(prepared, job, filter, &real_names)));
        }
        if !checker.detail.link_names {
            self.real_names = real_names;
        }
    }
}
