//! `--new-since`: lints the modules of a run as they were at a merge base.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostic::{Error, Report};
use files::{AbsolutePath, FileSystem};
use git::{Failure, Selection, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use crate::engine::arguments::is_read_by_modules;
use crate::engine::check::{Checker, Detail, gather};
use crate::engine::discover::{CACHES, Folder, GitIgnores};
use crate::engine::filter::{
    Counted, Known, MAX_FINDINGS_VARIABLE, RunFindings, Tally, in_real_folder, place,
};
use crate::engine::prepare::Workspace;
use crate::engine::settings::Job;

/// What the merge base of `revision` and `HEAD` has, by today's paths.
pub(super) fn tally(
    run: &Run,
    jobs: &[Job],
    revision: &str,
    notes: &mut Vec<String>,
) -> Result<Tally, Error> {
    let _span = tracing::debug_span!("lint the merge base").entered();
    let failed =
        |failure: &Failure| Error::new(format!("Cannot compare with `{revision}`. {failure}"));
    let snapshot = Arc::new(snapshot(run, jobs, revision).map_err(|failure| failed(&failure))?);
    let files = run.setup.files_for(&run.setup.files.with_store(snapshot.clone()), run.targets);
    let report = lint(run, &old_jobs(run, jobs, &snapshot, &files), files.clone());
    if let Some(failure) = snapshot.failure() {
        return Err(failed(failure));
    }
    if report.is_capped {
        notes.push(format!(
            "{revision} has more findings than rlint keeps, so some old ones may be reported as \
             new; {MAX_FINDINGS_VARIABLE} raises the limit"
        ));
    }
    if snapshot.may_lack_renames {
        notes.push(format!(
            "too many files changed since {revision} to find every rename, so some old findings \
             may be reported as new"
        ));
    }
    Ok(Moves::new(&snapshot, run.files).tally(&report, &files))
}

fn snapshot(run: &Run, jobs: &[Job], revision: &str) -> Result<Snapshot, Failure> {
    let _span = tracing::debug_span!("read the tree").entered();
    let (today, ignores) = (run.files.saved(), GitIgnores::default());
    let is_ignored = Box::new(move |path: &Path, is_folder| {
        CACHES.iter().any(|cache| path.ends_with(cache))
            || ignores.cover_entry(&today, &today.absolute(path), is_folder)
    });
    let mut snapshot =
        Snapshot::new(run.files, Selection { is_code: is_read_by_modules, is_ignored });
    for root in checkouts(run, jobs)? {
        snapshot.add_checkout(&root, revision)?;
    }
    // A file of values that today's settings name is one of those settings.
    for Job { module, profile } in jobs {
        for path in &profile.evaluation.var_files {
            snapshot.keep(&in_real_folder(run.files, &module.folder.path.join(path)));
        }
    }
    Ok(snapshot)
}

/// The tops of those that hold the modules, outermost first.
fn checkouts(run: &Run, jobs: &[Job]) -> Result<BTreeSet<AbsolutePath>, Failure> {
    let working = run.files.locate(&run.setup.folder).filter(|(_, it)| it.is_checkout);
    let folders = jobs.iter().map(|job| &job.module.folder.path);
    let mut roots = BTreeSet::new();
    for folder in folders.chain(jobs.is_empty().then_some(&run.setup.folder)) {
        let Some((real, repository)) = run.files.locate(folder).filter(|(_, it)| it.is_checkout)
        else {
            return Err(format!(
                "There is no Git repository around {}; run rlint in a clone, or fetch the history.",
                files::folder_in_words(folder)
            ));
        };
        roots.insert(repository.root);
        // If the module is in a submodule, the revision is that of the checkout around it.
        if let Some((_, outer)) = working.as_ref().filter(|(_, it)| real.starts_with(&it.root)) {
            roots.insert(outer.root.clone());
        }
    }
    Ok(roots)
}

/// Each of today's modules in the old tree, and each folder that a file has moved from into one.
fn old_jobs(run: &Run, jobs: &[Job], snapshot: &Snapshot, old: &FileSystem) -> Vec<Job> {
    let real =
        |job: &Job| run.files.locate(&job.module.folder.path).map(|(real, _)| PathBuf::from(real));
    let by_folder: FxHashMap<_, _> =
        jobs.iter().filter_map(|job| Some((real(job)?, job))).collect();
    let mut folders: Vec<_> =
        jobs.iter().map(|job| (job.module.folder.path.clone(), job)).collect();
    let mut seen = FxHashSet::default();
    for (from, to) in BTreeMap::from_iter(&snapshot.renames) {
        if let Some((from, to)) = from.parent().zip(to.parent())
            && let Some(&job) = by_folder.get(to)
            && !by_folder.contains_key(from)
            && seen.insert(from)
        {
            folders.push((old.relative(from), job));
        }
    }
    let jobs = run.workers.map(folders, |(path, job)| {
        let folder = Folder::read(old, &path).ok()?;
        if folder.module_files().next().is_none() && folder.terragrunt_file().is_none() {
            return None;
        }
        let mut job = job.clone();
        job.module.folder = folder;
        Some(job)
    });
    jobs.into_iter().flatten().collect()
}

fn lint(run: &Run, jobs: &[Job], files: FileSystem) -> Report {
    let workspace = Workspace::new(files);
    workspace.search_ahead(jobs, run.workers);
    let (filter, nothing) = (run.filter.for_other_files(), Known::default());
    let checker = Checker::new(&filter, &nothing, Detail { identities: true, ..Detail::default() });
    let findings = RunFindings::new(run.limit);
    let results = run.workers.map(jobs.iter().enumerate(), |(index, job)| {
        let mut result = checker.check(&workspace, job);
        // They are faults of today's settings, however old the code is.
        result.report.errors.retain(|error| !job.profile.failures.contains(error));
        result.hand_over(index, &findings);
        result
    });
    let mut report = Report::default();
    gather(results, findings, &mut report);
    report
}

/// Where old files and folders are today.
struct Moves<'s> {
    files: &'s FxHashMap<PathBuf, PathBuf>,
    /// The folders that took the files of one that has none of its module left.
    heirs: FxHashMap<&'s Path, BTreeSet<&'s Path>>,
}

impl<'s> Moves<'s> {
    fn new(snapshot: &'s Snapshot, today: &FileSystem) -> Self {
        let mut heirs = FxHashMap::<_, BTreeSet<_>>::default();
        for (from, to) in
            snapshot.renames.iter().filter_map(|(from, to)| from.parent().zip(to.parent()))
        {
            heirs.entry(from).or_default().insert(to);
        }
        heirs.retain(|from, _| {
            let left = today.list(from).unwrap_or_default();
            !left.iter().any(|entry| terraform::is_module_file(&entry.name))
        });
        Self { files: &snapshot.renames, heirs }
    }

    fn tally(&self, report: &Report, old: &FileSystem) -> Tally {
        let findings = report.findings.iter().map(|finding| Counted::finding(finding));
        let all: Vec<_> = findings.chain(report.errors.iter().filter_map(Counted::error)).collect();
        let (mut tally, mut key) = (Tally::default(), String::new());
        for together in all.chunk_by(|a, b| a.file == b.file && a.is_of_module == b.is_of_module) {
            let places = self.places(old, together[0]);
            for counted in together {
                counted.key.write(&mut key);
                for place in &places {
                    tally.add(place, &key, 1);
                }
            }
        }
        tally
    }

    /// Where the same finding may be today.
    fn places(&self, old: &FileSystem, counted: Counted) -> BTreeSet<String> {
        let file = in_real_folder(old, Path::new(&**counted.file));
        let (folder, renamed) = (file.folder(), self.files.get(&*file));
        let heirs = self.heirs.get(&*folder).into_iter().flatten().copied();
        if counted.is_of_module {
            let folders = heirs.chain([&*folder]).chain(renamed.and_then(|it| it.parent()));
            return folders.map(|folder| place(folder, true)).collect();
        }
        let mut paths = vec![renamed.cloned().unwrap_or_else(|| file.to_path_buf())];
        // It is about a file that the module lacks.
        if let Some(name) =
            file.file_name().filter(|_| !self.heirs.is_empty() && !old.has_entry(&file))
        {
            paths.extend(heirs.map(|heir| heir.join(name)));
        }
        paths.iter().map(|path| place(path, false)).collect()
    }
}
