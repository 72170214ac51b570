//! Runs each rule once on one module, and then the rules across modules.

mod panics;

use std::collections::BTreeMap;
use std::sync::Arc;

use diagnostic::{Checked, Claim, Diagnostic, Finding, Phase, Redactor, Report, RuleInfo};
use terraform::Module;
use tracing::debug_span;

pub(super) use panics::isolate;

use super::discover::GitIgnores;
use super::filter::{self, FilePatterns, Filter};
use super::prepare::{Prepared, Workspace};
use super::settings::Job;

/// What diagnostics keep besides what every report has. It adds up over a large repository.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    pub excerpts: bool,
    /// The edits of fixes, and the subjects that those concern.
    pub edits: bool,
}

/// What outlives a module's syntax trees.
#[derive(Default)]
pub(super) struct ModuleResult {
    pub report: Report,
    claims: Vec<(Arc<RuleInfo>, Claim)>,
}

impl From<diagnostic::Error> for ModuleResult {
    fn from(error: diagnostic::Error) -> Self {
        Self { report: error.into(), claims: Vec::new() }
    }
}

/// Checks the modules of one run, from any number of threads.
pub(super) struct Checker<'e> {
    file_patterns: &'e FilePatterns,
    git_ignores: GitIgnores,
    detail: Detail,
}

impl<'e> Checker<'e> {
    pub(super) fn new(file_patterns: &'e FilePatterns, detail: Detail) -> Self {
        Self { file_patterns, git_ignores: GitIgnores::default(), detail }
    }

    /// A panic is an error of that module alone.
    pub(super) fn check(&self, workspace: &Workspace, job: &Job) -> ModuleResult {
        let result = isolate(job, || self.check_keeping_module(workspace, job).0);
        result.unwrap_or_else(ModuleResult::from)
    }

    /// Also gives the module as it was read. It does not catch a panic.
    pub(super) fn check_keeping_module(
        &self,
        workspace: &Workspace,
        job: &Job,
    ) -> (ModuleResult, Arc<Module>) {
        let _span = debug_span!("module", folder = ?&*job.module.folder.path).entered();
        let prepared = Prepared::new(workspace, job);
        let subject = prepared.subject();
        let rulesets = &job.profile.rulesets;
        let mut checked: Vec<_> = debug_span!("rules")
            .in_scope(|| rulesets.iter().map(|it| it.check(&subject)).collect());

        let _span = debug_span!("filter").entered();
        filter::drop_repeats(&mut checked);
        let mut all = Checked::default();
        checked.into_iter().for_each(|each| all.append(each));
        let Checked { mut findings, claims, mut errors, coverage } = all;
        errors.extend_from_slice(&job.profile.failures);

        let mut filter = Filter::new(job, workspace.files(), self.file_patterns, &self.git_ignores);
        let reported = findings.iter().chain(claims.iter().map(|(_, finding)| finding));
        let other_files = reported.filter_map(|finding| Some(finding.location.in_file()?.file));
        for file in prepared.own_files().chain(other_files) {
            filter.annotations.read(file, &mut errors);
        }
        findings.retain_mut(|finding| filter.admits(finding));
        let claims: Vec<_> = (claims.into_iter())
            .map(|(key, mut finding)| (key, filter.admits(&mut finding), finding))
            .collect();
        if job.profile.demands.idle_ignores {
            let is_complete = errors.is_empty() && prepared.errors.is_empty();
            let idle =
                filter::idle_ignores(&filter.annotations, &subject, &job.profile, is_complete);
            let mut later: Vec<_> =
                rulesets.iter().flat_map(|it| it.check_ignores(&subject, &idle)).collect();
            later.retain_mut(|finding| filter.admits(finding));
            findings.append(&mut later);
        }

        let mut redactor = self.redactor(&prepared, job, &findings);
        let mut report = load_report(&prepared, &mut redactor);
        report.errors.extend(errors.into_iter().map(|error| redactor.error(error)));
        report.findings = findings.into_iter().map(|it| self.finish(&mut redactor, it)).collect();
        report.findings.shrink_to_fit();
        report.coverage = coverage;
        // The run's own sort, on one thread, then has little left to do.
        report.sort();
        let claims = claims.into_iter().map(|(key, is_shown, finding)| {
            let (rule, module) = (Arc::clone(&finding.rule), job.module.folder.path.clone());
            let diagnostic = is_shown.then(|| self.finish(&mut redactor, finding));
            (rule, Claim { module, key, diagnostic })
        });
        (ModuleResult { report, claims: claims.collect() }, Arc::clone(&prepared.module))
    }

    fn redactor<'a>(
        &self,
        prepared: &'a Prepared,
        job: &'a Job,
        findings: &[Finding<'a>],
    ) -> Redactor<'a> {
        let mut redactor = redactor(prepared, job);
        for place in findings.iter().flat_map(Finding::callers).filter_map(|place| place.in_file())
        {
            redactor.add_file(place.file);
        }
        redactor.keeps_excerpts = self.detail.excerpts;
        redactor.keeps_subjects = self.detail.edits;
        redactor
    }

    fn finish<'a>(&self, redactor: &mut Redactor<'a>, mut finding: Finding<'a>) -> Box<Diagnostic> {
        if !self.detail.edits
            && let Some(fix) = &mut finding.fix
        {
            (fix.edits, fix.followers) = Default::default();
        }
        redactor.diagnostic(finding)
    }
}

fn redactor<'a>(prepared: &'a Prepared, job: &'a Job) -> Redactor<'a> {
    let files_of_values = prepared.written.var_files().iter().map(|file| &**file).collect();
    Redactor::new(&job.module.folder.path, prepared.own_files().collect(), files_of_values)
}

/// What reading and evaluating a module has had to say so far.
fn load_report<'a>(prepared: &'a Prepared, redactor: &mut Redactor<'a>) -> Report {
    let notes = prepared.written.notes().iter().cloned().chain(prepared.written.limits_met());
    let errors = prepared.errors.iter().map(|error| redactor.load_error(error));
    Report { errors: errors.collect(), notes: notes.collect(), ..Report::default() }
}

/// Runs the rules across modules on the results of a whole run.
pub(super) fn conclude(results: &mut [ModuleResult]) {
    let _span = debug_span!("rules across modules").entered();
    let mut by_rule = BTreeMap::<_, (_, Vec<_>)>::new();
    for (rule, claim) in results.iter_mut().flat_map(|result| &mut result.claims) {
        if let Phase::AcrossModules(compare) = rule.needs.phase {
            by_rule.entry(&rule.name).or_insert((compare, Vec::new())).1.push(claim);
        }
    }
    for (compare, mut claims) in by_rule.into_values() {
        compare(&mut claims);
    }
    for ModuleResult { report, claims } in results {
        report.findings.extend(claims.drain(..).filter_map(|(_, claim)| claim.diagnostic));
    }
}

/// The value of each expression in the job's module, and that module's faults.
pub(super) fn evaluate(
    workspace: &Workspace,
    job: &Job,
    expressions: &[String],
) -> (Vec<String>, Report) {
    let prepared = Prepared::alone(workspace, job);
    let mut report = load_report(&prepared, &mut redactor(&prepared, job));
    report.sort();
    let root = prepared.written.root();
    let values = expressions.iter().map(|text| terraform::eval::display(&root.evaluate_text(text)));
    (values.collect(), report)
}
