//! One pass over one module: which of its fixes may be applied, and the text that they give.

use std::fmt::Display;
use std::path::Path;

use diagnostic::{Diagnostic, Error, Report, Safety};
use files::AbsolutePath;
use hcl::File;
use terraform::Module;

use super::apply::apply;
use super::guard::Guard;
use crate::engine::prepare::Workspace;
use crate::engine::settings::Job;

pub(super) struct Proposer {
    pub guard: Guard,
    pub least_safe: Safety,
    /// The files and folders that may be written; if there are none, any.
    pub within: Vec<AbsolutePath>,
}

pub(super) struct Proposal {
    pub name: String,
    pub real: AbsolutePath,
    pub before: String,
    pub after: String,
}

impl Proposer {
    /// Marks as `fixed` the findings that the proposals mend, or leave for the next pass.
    pub(super) fn propose(
        &self,
        workspace: &Workspace,
        job: &Job,
        module: &Module,
        report: &mut Report,
    ) -> Result<Vec<Proposal>, Error> {
        let mut proposals = Vec::new();
        for findings in report.findings.chunk_by_mut(|a, b| a.location.file == b.location.file) {
            if findings.iter().all(|finding| finding.fix.is_none()) {
                continue;
            }
            let Some(file) =
                module.files().iter().find(|it| it.name() == &*findings[0].location.file)
            else {
                continue;
            };
            // Such a name opens nothing, or another file.
            if file.name().contains(char::REPLACEMENT_CHARACTER) {
                report.notes.push(format!("{} is not fixed: its path is not UTF-8", file.name()));
                continue;
            }
            let path = workspace.files().absolute(Path::new(file.name()));
            // An editor's buffer need not be saved yet.
            let real = workspace.files().real_path(&path).unwrap_or_else(|_| path.clone());
            let reason_not_to_write = self.reason_not_to_write(job, module, &path, &real);
            for finding in &mut *findings {
                if finding.fix.as_ref().is_none_or(|fix| fix.safety > self.least_safe) {
                    continue;
                }
                let note = |reason: &dyn Display| format!("{} is not fixed: {reason}", file.name());
                if let Some(reason_not_to_write) = reason_not_to_write {
                    report.notes.push(note(&reason_not_to_write));
                } else if let Some(refusal) = self.guard.refusal(workspace, finding) {
                    report.notes.push(note(&refusal));
                    finding.fix = None;
                } else {
                    finding.fixed = true;
                }
            }
            proposals.extend(proposal(file, real, findings)?);
        }
        Ok(proposals)
    }

    /// What keeps this run from writing the file at all.
    fn reason_not_to_write(
        &self,
        job: &Job,
        module: &Module,
        path: &AbsolutePath,
        real: &AbsolutePath,
    ) -> Option<&'static str> {
        if module.is_broken() {
            Some("its module has an error")
        } else if !self.within.is_empty()
            && !self.within.iter().any(|named| path.starts_with(named))
        {
            Some("it is not among the arguments")
        } else if job.module.project.as_ref().is_some_and(|project| project.excludes(real)) {
            Some("it is a link to an excluded file")
        } else {
            None
        }
    }
}

fn proposal(
    file: &File,
    real: AbsolutePath,
    findings: &mut [Box<Diagnostic>],
) -> Result<Option<Proposal>, Error> {
    let chosen = || findings.iter().filter(|finding| finding.fixed);
    let fixes: Vec<_> =
        chosen().flat_map(|finding| &finding.fix).map(|fix| &fix.edits[..]).collect();
    if fixes.is_empty() {
        return Ok(None);
    }
    let after = apply(file.name(), file.text(), &fixes).map_err(|invalid| {
        let mut rules: Vec<_> = chosen().map(|finding| &*finding.rule.name).collect();
        rules.sort_unstable();
        rules.dedup();
        let (name, rules) = (file.name(), rules.join(" or "));
        Error::new(format!("Cannot fix {name}: {invalid}. This is a fault in {rules}."))
    })?;
    if after == file.text() {
        for finding in &mut *findings {
            finding.fixed = false;
        }
        return Ok(None);
    }
    Ok(Some(Proposal { name: file.name().to_owned(), real, before: file.text().to_owned(), after }))
}
