//! Finds what may be said of a module that reads files outside its repository.

use diagnostic::{Finding, Outside, PublicTexts};

use crate::engine::filter::{Filter, RunFilter};
use crate::engine::prepare::{Prepared, Workspace};
use crate::engine::settings::Job;

/// Runs the job's rules again, with those files blanked. `None` if the module reads none.
pub(super) fn for_report(
    workspace: &Workspace,
    job: &Job,
    real: &Prepared,
    run_filter: &RunFilter,
) -> Option<Outside> {
    with_blanked_files(workspace, job, real, |blanked| {
        let prepared = Prepared::new(blanked, job);
        let filter = Filter::new(job, workspace, run_filter);
        let (typing, mut public) = (prepared.typing(job), PublicTexts::default());
        let subject = prepared.subject(job, &typing, &filter);
        for checked in super::variants::check(job, &prepared, &subject) {
            let claims = checked.claims.iter().map(|(_, finding)| finding);
            checked.findings.iter().chain(claims).for_each(|finding| public.add_finding(finding));
            checked.notes.iter().for_each(|note| public.add(note));
            checked.errors.iter().for_each(|error| public.add(&error.message));
        }
        add_load_texts(&prepared, &mut public);
        public
    })
}

/// The same for `--eval`, whose `values` are hidden unless blanking leaves them as they are.
pub(super) fn for_values(
    workspace: &Workspace,
    job: &Job,
    real: &Prepared,
    expressions: &[String],
    values: &mut [String],
) -> Option<Outside> {
    with_blanked_files(workspace, job, real, |blanked| {
        let prepared = Prepared::new(blanked, job);
        let typing = prepared.typing(job);
        let root = prepared.scope(job, &typing);
        for (text, value) in expressions.iter().zip(values) {
            if *value != terraform::eval::display(&root.evaluate_text(text)) {
                *value = "(from outside the repository)".into();
            }
        }
        let mut public = PublicTexts::default();
        add_load_texts(&prepared, &mut public);
        public
    })
}

fn with_blanked_files(
    workspace: &Workspace,
    job: &Job,
    real: &Prepared,
    check: impl FnOnce(&Workspace) -> PublicTexts,
) -> Option<Outside> {
    if !real.may_read_outside() {
        return None;
    }
    let _span = tracing::debug_span!("check with blanked files").entered();
    let fence = real.written.fence();
    let blanked = workspace.blanking(fence.clone());
    let public = check(&blanked);
    if !blanked.files().has_blanked() && job.profile.evaluation.outside_config_variables.is_none() {
        return None;
    }
    Some(Outside::new(workspace.files().clone(), fence, public))
}

/// A plugin does not report a value that it may not show, whether that is sensitive or from outside.
/// Gives a note for each such finding.
pub(super) fn take_findings_on_values(
    findings: &mut Vec<Finding>,
    outside: &mut Outside,
    job: &Job,
) -> Vec<String> {
    let taken = findings.extract_if(.., |finding| {
        !job.profile.is_built_in(&finding.rule.name) && outside.is_about_value(finding)
    });
    let note = |finding: Finding| {
        let (at, rule) = (finding.location.in_file()?, &finding.rule.name);
        let (file, line) = (at.file.name(), at.start().line);
        Some(format!(
            "{file}:{line}: {rule} objects to a value from outside the repository; that is \
             not counted as a finding"
        ))
    };
    taken.filter_map(note).collect()
}

fn add_load_texts(prepared: &Prepared, public: &mut PublicTexts) {
    for error in &prepared.errors {
        public.add(&diagnostic::Error::from(error).message);
    }
    prepared.written.notes().iter().for_each(|note| public.add(note));
}
