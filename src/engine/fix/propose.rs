//! One pass over one module: which of its fixes may be applied, and the text that they give.

use std::collections::BTreeMap;
use std::path::Path;
use std::slice;

use diagnostic::secrets::split_variables;
use diagnostic::{Diagnostic, Error, Report, Safety};
use files::{AbsolutePath, Fence};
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
    /// Those of its module whose defaults a diff must not show.
    pub split_variables: Vec<String>,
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
        let is_wanted = |it: &Diagnostic| {
            !it.is_known && it.fix.as_ref().is_some_and(|fix| fix.safety <= self.least_safe)
        };
        let mut known = BTreeMap::new();
        let mut touched = BTreeMap::<&str, (&File, Vec<usize>)>::new();
        for (index, finding) in report.findings.iter_mut().enumerate().filter(|it| is_wanted(it.1))
        {
            let Some(files) = files_of(finding, module) else {
                continue;
            };
            let refused = files.iter().find_map(|&file| {
                let find = || self.reason_not_to_write(workspace, job, module, file);
                Some((file.name(), (*known.entry(file.name()).or_insert_with(find))?))
            });
            let own = &finding.location.file;
            if let Some((name, reason)) = refused {
                report.notes.push(if name == &**own {
                    format!("{own} is not fixed: {reason}")
                } else {
                    format!("{own} is not fixed: the fix also changes {name}, and {reason}")
                });
            } else if let Some(refusal) = self.guard.refusal(workspace, finding) {
                report.notes.push(format!("{own} is not fixed: {refusal}"));
                finding.fix = None;
            } else {
                finding.fixed = true;
                for file in files {
                    touched.entry(file.name()).or_insert((file, Vec::new())).1.push(index);
                }
            }
        }
        let mut proposals = Vec::new();
        for (file, chosen) in touched.into_values() {
            let findings: Vec<_> = chosen.iter().map(|&index| &*report.findings[index]).collect();
            let after = fixed_text(file, &findings)?;
            if after == file.text() {
                for index in chosen {
                    report.findings[index].fixed = false;
                }
            } else {
                let (name, before) = (file.name().to_owned(), file.text().to_owned());
                let (real, split_variables) = (paths(workspace, file).1, split_variables(module));
                proposals.push(Proposal { name, real, before, after, split_variables });
            }
        }
        Ok(proposals)
    }

    /// What keeps this run from writing the file at all.
    fn reason_not_to_write(
        &self,
        workspace: &Workspace,
        job: &Job,
        module: &Module,
        file: &File,
    ) -> Option<&'static str> {
        let (path, real) = paths(workspace, file);
        // Such a name opens nothing, or another file.
        if file.name().contains(char::REPLACEMENT_CHARACTER) {
            Some("its path is not UTF-8")
        } else if file.has_replaced_bytes() {
            Some("a comment in it is not UTF-8")
        } else if !Fence::around(workspace.files(), module.folder()).holds(&path) {
            Some("it is outside the repository")
        } else if module.is_broken() {
            Some("its module has an error")
        } else if !self.within.is_empty()
            && !self.within.iter().any(|named| path.starts_with(named))
        {
            Some("it is not among the arguments")
        } else if job.module.project.as_ref().is_some_and(|project| project.excludes(&real)) {
            Some("it is a link to an excluded file")
        } else {
            None
        }
    }
}

/// The path that the module has for `file`, and that path without links.
fn paths(workspace: &Workspace, file: &File) -> (AbsolutePath, AbsolutePath) {
    let path = workspace.files().absolute(Path::new(file.name()));
    // An editor's buffer need not be saved yet.
    let real = workspace.files().real_path(&path).unwrap_or_else(|_| path.clone());
    (path, real)
}

/// The files that a fix changes, the finding's own first, if they are all the module's.
fn files_of<'m>(finding: &Diagnostic, module: &'m Module) -> Option<Vec<&'m File>> {
    let mut names = vec![&*finding.location.file];
    for (name, _) in &finding.fix.as_ref()?.followers {
        if !names.contains(&&**name) {
            names.push(name);
        }
    }
    let find = |name| module.files().iter().map(|file| &**file).find(|it| it.name() == name);
    names.into_iter().map(find).collect()
}

fn fixed_text(file: &File, findings: &[&Diagnostic]) -> Result<String, Error> {
    let name = file.name();
    // Followers come first, since no later pass would find one that had to wait.
    let followers = findings.iter().flat_map(|it| &it.fix).flat_map(|fix| &fix.followers);
    let followers = followers.filter(|it| *it.0 == *name).map(|(_, edit)| slice::from_ref(edit));
    let own = findings.iter().filter(|it| *it.location.file == *name).flat_map(|it| &it.fix);
    let fixes: Vec<_> = followers.chain(own.map(|fix| &fix.edits[..])).collect();
    apply(name, file.text(), &fixes).map_err(|invalid| {
        let mut rules: Vec<_> = findings.iter().map(|finding| &*finding.rule.name).collect();
        rules.sort_unstable();
        rules.dedup();
        let rules = rules.join(" or ");
        Error::new(format!("Cannot fix {name}: {invalid}. This is a fault in {rules}."))
    })
}
