//! Lints and fixes in memory until nothing is left to fix, then writes the files or gives their changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use diagnostic::{Error, Report, Safety};
use files::{AbsolutePath, FileSystem, RelativePath};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::guard::Guard;
use super::propose::{Proposal, Proposer};
use super::write;
use crate::engine::check::{Checker, ModuleResult, isolate};
use crate::engine::prepare::Workspace;
use crate::engine::settings::Job;
use crate::engine::workers::Workers;

/// Fixes that need more passes undo each other or never end. A pass that only shortens files does
/// not count: a chain of unused locals takes one for each link, and it must end.
const MAX_PASSES: usize = 32;
/// Every pass lints the whole module, so an endless chain would take quadratic time.
const MAX_PASSES_OF_ANY_KIND: usize = 256;

pub struct FixOptions {
    pub least_safe: Safety,
    /// The files and folders that may be written; if there are none, any.
    pub within: Vec<PathBuf>,
    /// Whether to give the changes and write nothing.
    pub previews: bool,
}

/// A file as a preview leaves it.
pub struct Change {
    /// That of the file itself, not of a link to it.
    pub path: RelativePath,
    pub original: String,
    pub text: String,
    /// Those of its module whose defaults a diff must not show.
    pub split_variables: Vec<String>,
}

pub(crate) struct Outcome {
    /// One for each job, in the same order.
    pub results: Vec<ModuleResult>,
    /// By path.
    pub changes: Vec<Change>,
}

/// How far the fixing of one module has come.
#[derive(Default)]
struct Progress {
    /// Nothing before the first pass.
    result: Option<ModuleResult>,
    /// Those of the last pass, if it was not the first. A fix may have mended an error.
    later_errors: Option<Vec<Error>>,
    passes: usize,
    counted_passes: usize,
    /// What keeps all its files from being written.
    failure: Option<Error>,
}

struct Fixing {
    modules: Vec<Progress>,
    /// In the order of their first fix, so that a use leaves the disk before its declaration does.
    drafts: Vec<Draft>,
    by_real_path: FxHashMap<AbsolutePath, usize>,
}

pub(crate) fn run(
    workspace: &mut Workspace,
    checker: &Checker,
    workers: &Workers,
    jobs: &[Job],
    options: &FixOptions,
) -> Outcome {
    let proposer = Proposer {
        within: options.within.iter().map(|path| workspace.files().absolute(path)).collect(),
        least_safe: options.least_safe,
        guard: Guard::default(),
    };
    let mut fixing = Fixing {
        modules: jobs.iter().map(|_| Progress::default()).collect(),
        drafts: Vec::new(),
        by_real_path: FxHashMap::default(),
    };
    let mut pending: Vec<_> = (0..jobs.len()).collect();
    while !pending.is_empty() {
        let _span = tracing::debug_span!("check and fix").entered();
        let passes = workers.map(pending.iter().map(|&index| &jobs[index]), |job| {
            let pass = isolate(job, || {
                let (mut result, module) = checker.check_keeping_module(workspace, job);
                (proposer.propose(workspace, job, &module, &mut result.report), result)
            });
            pass.unwrap_or_else(|error| (Err(error), ModuleResult::default()))
        });
        let mut changed = BTreeSet::new();
        for (index, (proposed, result)) in pending.into_iter().zip(passes) {
            let progress = &mut fixing.modules[index];
            progress.add(result, options);
            match proposed.and_then(|proposals| progress.count(&jobs[index], proposals)) {
                Ok(proposals) => {
                    changed.extend(proposals.into_iter().map(|it| fixing.accept(index, it)));
                }
                Err(error) => progress.failure = Some(error),
            }
        }
        pending = fixing.show(changed, workspace);
    }
    fixing.finish(workspace.files(), options)
}

impl Progress {
    /// A later pass adds only what the fixes before it brought to light and it fixes in turn. A
    /// preview leaves that out, as it is in no file.
    fn add(&mut self, later: ModuleResult, options: &FixOptions) {
        let Some(ModuleResult { report, .. }) = &mut self.result else {
            self.result = Some(later);
            return;
        };
        let mut later = later.report;
        let known: FxHashSet<_> = report.findings.iter().map(|it| it.signature()).collect();
        later
            .findings
            .retain(|it| it.fixed && !options.previews && !known.contains(&it.signature()));
        report.findings.append(&mut later.findings);
        self.later_errors = Some(later.errors);
    }

    fn count(&mut self, job: &Job, proposals: Vec<Proposal>) -> Result<Vec<Proposal>, Error> {
        let only_shortens = proposals.iter().all(|it| it.after.len() < it.before.len());
        self.counted_passes += usize::from(!only_shortens);
        self.passes += usize::from(!proposals.is_empty());
        for (passes, limit) in
            [(self.counted_passes, MAX_PASSES), (self.passes, MAX_PASSES_OF_ANY_KIND)]
        {
            if passes > limit {
                let folder = files::folder_in_words(&job.module.folder.path);
                return Err(Error::new(format!(
                    "Cannot fix the module in {folder}: its fixes do not settle in {limit} passes. Use --only to find the rule at fault."
                )));
            }
        }
        Ok(proposals)
    }
}

impl Fixing {
    /// Gives the index of the draft. Of several modules that share a file, the first has its way,
    /// and the others see the result in the next pass.
    fn accept(&mut self, job: usize, proposal: Proposal) -> usize {
        let Proposal { name, real, before, after, split_variables } = proposal;
        let index = *self.by_real_path.entry(real.clone()).or_insert(self.drafts.len());
        if index == self.drafts.len() {
            self.drafts.push(Draft {
                name: name.clone(),
                real,
                original: before,
                text: after,
                split_variables,
                readers: BTreeSet::new(),
            });
        } else if self.drafts[index].text == before {
            self.drafts[index].text = after;
        }
        self.drafts[index].readers.insert((job, name));
        index
    }

    /// Hands the changed drafts to the workspace, and gives the jobs to lint again.
    fn show(&self, changed: BTreeSet<usize>, workspace: &mut Workspace) -> Vec<usize> {
        let mut jobs = BTreeSet::new();
        for draft in changed.into_iter().map(|index| &self.drafts[index]) {
            for (job, name) in &draft.readers {
                workspace.set_text(Path::new(name), &draft.text);
                jobs.insert(*job);
            }
        }
        jobs.into_iter().filter(|&job| self.modules[job].failure.is_none()).collect()
    }

    fn finish(mut self, files: &FileSystem, options: &FixOptions) -> Outcome {
        // A shared file goes with the first of its modules.
        let mut by_job = BTreeMap::<usize, Vec<&Draft>>::new();
        for draft in &self.drafts {
            if let Some(&(job, _)) = draft.readers.first() {
                by_job.entry(job).or_default().push(draft);
            }
        }
        let (mut changes, mut written) = (Vec::new(), FxHashSet::default());
        for (job, drafts) in by_job {
            let mut readers = drafts.iter().flat_map(|draft| &draft.readers);
            if let Some(failure) = readers.find_map(|&(job, _)| self.modules[job].failure.clone()) {
                self.modules[job].failure = Some(failure);
            } else if options.previews {
                changes.extend(drafts.iter().map(|draft| Change {
                    path: files.relative(&draft.real),
                    original: draft.original.clone(),
                    text: draft.text.clone(),
                    split_variables: draft.split_variables.clone(),
                }));
            } else if let Err(failure) = write::write_all(&drafts) {
                self.modules[job].failure = Some(failure);
            } else {
                written.extend(
                    drafts.iter().flat_map(|draft| &draft.readers).map(|(_, name)| &**name),
                );
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        let result = |progress: Progress| {
            let mut result = progress.result.unwrap_or_default();
            let Report { findings, errors, .. } = &mut result.report;
            if !options.previews
                && progress.failure.is_none()
                && let Some(later) = progress.later_errors
            {
                *errors = later;
            }
            errors.extend(progress.failure);
            for finding in findings {
                finding.fixed &= written.contains(&*finding.location.file);
            }
            result
        };
        Outcome { results: self.modules.into_iter().map(result).collect(), changes }
    }
}
