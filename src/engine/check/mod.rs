//! Runs each rule once on one module, and then the rules across modules.

mod outside;
mod panics;
mod variants;

use std::collections::BTreeMap;
use std::sync::Arc;

use diagnostic::{
    Checked, Claim, Diagnostic, Finding, Phase, Redactor, Report, RuleInfo, Severity,
};
use terraform::Module;
use terraform::eval::Configuration;
use tracing::debug_span;

pub(super) use panics::isolate;

use super::filter::{self, Filter, FindingLimits, RunFilter, RunFindings};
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
    /// The severity of the worst finding that was handed over.
    pub worst: Option<Severity>,
    claims: Vec<(Arc<RuleInfo>, Claim)>,
}

impl ModuleResult {
    /// Gives its findings to the run, whose `index`th module it is.
    pub(super) fn hand_over(&mut self, index: usize, run: &RunFindings) {
        self.worst = self.report.findings.iter().map(|it| it.severity).max().max(self.worst);
        run.take_from(index, &mut self.report);
    }
}

impl From<diagnostic::Error> for ModuleResult {
    fn from(error: diagnostic::Error) -> Self {
        Self { report: error.into(), ..Self::default() }
    }
}

/// Checks the modules of one run, from any number of threads.
pub(super) struct Checker<'e> {
    filter: &'e RunFilter<'e>,
    detail: Detail,
}

impl<'e> Checker<'e> {
    pub(super) fn new(filter: &'e RunFilter<'e>, detail: Detail) -> Self {
        Self { filter, detail }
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
        let filter = Filter::new(job, workspace, self.filter);
        prepared.own_files().for_each(|file| filter.read(file));
        let typing = prepared.typing(job);
        let subject = prepared.subject(job, &typing, &filter);
        let rulesets = &job.profile.rulesets;
        let mut checked =
            debug_span!("rules").in_scope(|| variants::check(job, &prepared, &subject));

        let _span = debug_span!("filter").entered();
        filter::drop_repeats(&mut checked);
        let mut all = Checked::default();
        for each in checked {
            all.append(each);
        }
        all.findings.retain_mut(|finding| filter.admits(finding));
        let claims: Vec<_> = (all.claims.drain(..))
            .map(|(key, mut finding)| (key, filter.admits(&mut finding), finding))
            .collect();
        all.errors.extend(filter.take_errors());
        if job.profile.demands.idle_ignores {
            let has_load_errors = !(prepared.errors.is_empty() && job.profile.failures.is_empty());
            let idle = filter::idle_ignores(
                &filter,
                prepared.own_files(),
                &subject,
                &all,
                has_load_errors,
            );
            for mut later in rulesets.iter().map(|it| it.check_ignores(&subject, &idle)) {
                later.findings.retain_mut(|finding| filter.admits(finding));
                all.append(later);
            }
        }
        let Checked { mut findings, errors, notes, stopped, coverage, .. } = all;

        let mut redactor = self.redactor(&prepared, job, &findings);
        let has_text =
            !(findings.is_empty() && claims.is_empty() && errors.is_empty() && notes.is_empty());
        if has_text || !prepared.errors.is_empty() || !prepared.written.notes().is_empty() {
            redactor.outside = outside::for_report(workspace, job, &prepared, self.filter);
        }
        let mut report = load_report(&prepared, &mut redactor);
        report.notes.extend(notes.into_iter().map(|note| redactor.note(note)));
        report.errors.extend(errors.into_iter().map(|error| redactor.error(error)));
        if let Some(outside) = &mut redactor.outside {
            report.notes.extend(outside::take_findings_on_values(&mut findings, outside, job));
        }
        report.errors.extend_from_slice(&job.profile.failures);
        let note = |rule: &String| {
            FindingLimits::note_on_rule(self.filter.limit, rule, &job.module.folder.path)
        };
        report.notes.extend(stopped.iter().map(note));
        report.findings = findings.into_iter().map(|it| self.finish(&mut redactor, it)).collect();
        report.findings.shrink_to_fit();
        report.notes.append(&mut redactor.unfixed_notes);
        report.coverage = coverage;
        // The run's own sort, on one thread, then has little left to do.
        report.sort();
        let claims = claims.into_iter().map(|(key, is_shown, finding)| {
            let (rule, module) = (Arc::clone(&finding.rule), job.module.folder.path.clone());
            let diagnostic = is_shown.then(|| self.finish(&mut redactor, finding));
            (rule, Claim { module, key, diagnostic })
        });
        (
            ModuleResult { report, worst: None, claims: claims.collect() },
            Arc::clone(&prepared.module),
        )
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
        // In a plan, a message may quote what a called module outputs.
        if job.profile.demands.plans
            && findings.iter().any(|it| job.profile.may_quote_values(&it.rule))
        {
            prepared.configurations().for_each(|it| redactor.add_inputs_of(it));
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
    let files_of_values = prepared.configurations().flat_map(Configuration::var_files);
    let files_of_values = files_of_values.map(|file| &**file).collect();
    let mut redactor =
        Redactor::new(&job.module.folder.path, prepared.own_files().collect(), files_of_values);
    redactor.hidden_texts = &job.profile.hidden_texts;
    redactor.split_variables = diagnostic::secrets::split_variables(&prepared.module);
    redactor
}

/// What reading and evaluating a module has had to say so far.
fn load_report<'a>(prepared: &'a Prepared, redactor: &mut Redactor<'a>) -> Report {
    let notes = (prepared.written.notes().iter().map(|note| redactor.note(note.clone())))
        .chain(prepared.configurations().flat_map(Configuration::limits_met))
        .chain(prepared.module.unread_files_note())
        .collect();
    let errors = prepared.errors.iter().map(|error| redactor.load_error(error));
    Report { errors: errors.collect(), notes, ..Report::default() }
}

/// Runs the rules across modules on the results of a whole run.
pub(super) fn compare_across_modules(results: &mut [ModuleResult]) {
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
    for ModuleResult { report, claims, .. } in results {
        report.findings.extend(claims.drain(..).filter_map(|(_, claim)| claim.diagnostic));
    }
}

/// The value of each expression in the job's module, and that module's faults.
pub(super) fn evaluate(
    workspace: &Workspace,
    job: &Job,
    expressions: &[String],
) -> (Vec<String>, Report) {
    let prepared = Prepared::new(workspace, job);
    let typing = prepared.typing(job);
    let root = prepared.scope(job, &typing);
    let values = expressions.iter().map(|text| terraform::eval::display(&root.evaluate_text(text)));
    let mut values: Vec<_> = values.collect();
    let mut redactor = redactor(&prepared, job);
    redactor.outside = outside::for_values(workspace, job, &prepared, expressions, &mut values);
    let mut report = load_report(&prepared, &mut redactor);
    report.sort();
    (values, report)
}
