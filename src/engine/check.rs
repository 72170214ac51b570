//! Checks one module, and keeps the findings that are to be reported.

use std::path::Path;

use rules::{HARDCODED_SECRET, Place, Preset, Subject, Supplied, UNUSED_IGNORE};
use terraform::Module;
use terraform::eval::Configuration;

use super::annotations::Annotations;
use super::secrets::Secrets;
use super::spanning::Claim;
use super::{Engine, Job, findings, git_ignore, ignores, schemas};
use crate::plugin;
use crate::report::{Error, Finding, Report};

impl Engine {
    /// The job's module with its inputs and the modules that it calls, and the faults in them.
    pub fn load(&self, job: &Job) -> (Configuration<'_>, Report) {
        let (folder, sources) = (&job.module.folder, self.sources(job));
        let module = sources.listed_module(&folder.path, &folder.files);
        let mut errors: Vec<_> = module.errors().iter().map(Error::from).collect();
        let loaded =
            Configuration::load(sources, module, &job.profile.evaluation, &self.environment);
        errors.extend(loaded.errors().iter().map(Error::from));
        // A file of values holds secrets, whatever its name.
        for place in errors.iter_mut().filter_map(|error| error.place.as_mut()) {
            if loaded.var_files().iter().any(|file| file.name() == &*place.location.file) {
                place.location.excerpt = None;
            }
        }
        let notes = loaded.notes().to_vec();
        (loaded, Report { errors, notes, ..Report::default() })
    }

    pub(super) fn check<T>(&self, job: &Job, then: impl FnOnce(&Module, Report) -> T) -> T {
        let (configuration, mut report) = self.load(job);
        let (evaluator, sources) = (configuration.root(), self.sources(job));
        let module = evaluator.module();
        if module.files().is_empty() && !module.is_broken() && job.role.has_unit_file {
            // The values that the config gives are meant for modules.
            report.errors.clear();
        }
        report.errors.extend_from_slice(&job.profile.failures);
        report.summary.exemptions = job.profile.schemas.exemptions(module, sources);
        let unit = self.unit(job, &mut report.errors);
        let check_with = |completed| {
            let supplied = Supplied {
                completed,
                unit: unit.as_ref(),
                is_source_of_unit: job.role.is_source,
                schemas: Some(&job.profile.schemas),
                idle_ignores: &[],
            };
            let subject = Subject { evaluator: evaluator.clone(), sources, supplied };
            (rules::check(&job.profile.rules, subject.clone()), subject)
        };

        let completed = self.complete(job, module, &job.role.generation);
        let (found, subject) = check_with(completed.as_ref());
        let completed = self.complete_from_outside(job, module, &found);
        let (found, subject) = match &completed {
            Some(completed) => check_with(Some(completed)),
            None => (found, subject),
        };
        self.gather(job, subject, found, &mut report);
        report.notes.extend(configuration.limits_met());
        then(module, report)
    }

    /// Reports what the built-in rules `found`, what the plugins find, and the idle annotations.
    fn gather<'a>(
        &self,
        job: &'a Job,
        subject: Subject<'a>,
        mut found: Vec<rules::Finding<'a>>,
        report: &mut Report,
    ) {
        let from_plugins = plugin::check(&job.profile.plugins, &subject.evaluator);
        report.errors.extend(from_plugins.errors.into_iter().map(Error::from));
        (report.errors).extend(job.profile.schemas.faults().map(Error::new));
        schemas::drop_repeats(&mut found, &from_plugins.findings);
        let annotations = read_annotations(&subject, &found, &mut report.errors);
        let secrets = Secrets::among(&found);

        let admit = |finding| self.admit(finding, job, &annotations);
        let built_in = |found: rules::Finding| {
            admit(findings::from_built_in(found, &job.module.folder.path, self.keeps_excerpts))
        };

        for mut finding in found {
            match (finding.claim.take(), built_in(finding)) {
                (Some(identity), finding) => {
                    report.summary.claims.push(Claim { identity, finding })
                }
                (None, finding) => report.findings.extend(finding),
            }
        }
        for finding in from_plugins.findings {
            report.findings.extend(admit(findings::from_plugin(finding, self.keeps_excerpts)));
        }

        if let Some(rule) = job.profile.rules.iter().find(|it| it.rule.name == UNUSED_IGNORE) {
            let idle = ignores::idle(&annotations, &subject, job, report.errors.is_empty());
            let mut subject = subject.clone();
            subject.supplied.idle_ignores = &idle;
            report.findings.extend(rules::check([rule], subject).into_iter().filter_map(built_in));
        }
        secrets.mask(report);
        self.spare_what_generated_code_reads(job, &mut report.findings);
    }

    /// Drops what is filtered out, excluded or ignored, and gives the rest the project's severity.
    fn admit(
        &self,
        mut finding: Finding,
        job: &Job,
        annotations: &Annotations,
    ) -> Option<Box<Finding>> {
        let (rule, file) = (&*finding.rule.name, Path::new(&*finding.location.file));
        let is_ignorable =
            || job.profile.config.rules.get(rule).is_none_or(|block| block.ignorable);
        // Annotations come first, since they note that they were of use.
        if (annotations.cover(rule, &finding.location) && is_ignorable())
            || !self.filter.keeps(&job.module.folder, file)
            // A file that Git ignores is the place for secrets.
            || (rule == HARDCODED_SECRET && git_ignore::covers(&self.start.absolute(file)))
        {
            return None;
        }
        if let Some(project) = &job.module.project {
            if project.excludes(&self.start.absolute(file)) {
                return None;
            }
            if let Some((severity, _)) = project.severities.get(rule) {
                finding.severity = *severity;
            }
        }
        Some(Box::new(finding))
    }
}

/// Those of the module, of its unit, and of any other file with a finding, such as one of values.
fn read_annotations<'a>(
    subject: &Subject<'a>,
    found: &[rules::Finding<'a>],
    errors: &mut Vec<Error>,
) -> Annotations<'a> {
    let own = subject.evaluator.module().files().iter().map(|it| &**it);
    let scopes = subject.supplied.unit.into_iter().flat_map(|it| it.scopes());
    let others = found.iter().filter_map(|finding| match finding.place {
        Place::At(at) if finding.rule.preset == Preset::Strict => Some(at.file),
        _ => None,
    });
    let mut annotations = Annotations::default();
    for file in own.chain(scopes.map(|it| it.file())).chain(others) {
        annotations.read(file, errors);
    }
    annotations
}
