//! Checks one module, and keeps the findings that are to be reported.

use std::path::Path;

use rules::{HARDCODED_SECRET, Place, Preset, Subject, Supplied, UNUSED_IGNORE};
use terraform::Module;
use terraform::eval::Configuration;

use super::annotations::Annotations;
use super::secrets::{Secrets, is_git_ignored};
use super::spanning::Claim;
use super::{Engine, Job, ignores, schemas};
use crate::plugin;
use crate::report::{Error, Finding, Fix, Location, Report, RuleInfo};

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
            if loaded.var_files().iter().any(|file| file.name() == place.location.file) {
                place.location.excerpt = None;
            }
        }
        let notes = loaded.notes().to_vec();
        (loaded, Report { errors, notes, ..Report::default() })
    }

    pub(super) fn check<T>(&self, job: &Job, then: impl FnOnce(&Module, Report) -> T) -> T {
        let (configuration, mut report) = self.load(job);
        let evaluator = configuration.root();
        let module = evaluator.module();
        if module.files().is_empty() && !module.is_broken() && job.role.has_unit_file {
            // The values that the config gives are meant for modules.
            report.errors.clear();
        }
        report.errors.extend_from_slice(&job.profile.failures);
        let unit = self.unit(job, &mut report.errors);
        let completed = self.complete(job, module, &job.role.generation);
        #[allow(clippy::needless_late_init, reason = "it has to outlive `subject`")]
        let completed_late;
        let mut subject = Subject {
            evaluator: evaluator.clone(),
            sources: self.sources(job),
            supplied: Supplied {
                completed: completed.as_ref(),
                unit: unit.as_ref(),
                is_source_of_unit: job.role.is_source,
                schemas: Some(&job.profile.schemas),
                idle_ignores: &[],
            },
        };

        let mut found = rules::check(job.rules(), subject.clone());
        completed_late = self.complete_from_outside(job, module, &found);
        if completed_late.is_some() {
            subject.supplied.completed = completed_late.as_ref();
            found = rules::check(job.rules(), subject.clone());
        }
        let from_plugins = plugin::check(&job.profile.plugins, &evaluator);
        report.errors.extend(from_plugins.errors.into_iter().map(Error::from));
        (report.errors).extend(job.profile.schemas.faults().map(Error::new));
        found.retain(|finding| !schemas::repeats(finding, &from_plugins.findings));
        let annotations = read_annotations(&subject, &found, &mut report.errors);
        let secrets = Secrets::among(&found);

        let admit = |finding| self.admit(finding, job, &annotations);
        for mut finding in found {
            let claim = finding.claim.take();
            let finding = admit(built_in_finding(finding, job));
            match claim {
                Some(identity) => report.summary.claims.push(Claim { identity, finding }),
                None => report.findings.extend(finding),
            }
        }
        let from_plugins = from_plugins.findings.into_iter().map(plugin_finding);
        report.findings.extend(from_plugins.filter_map(admit));

        if let Some(rule) = job.rules().find(|it| it.rule.name == UNUSED_IGNORE) {
            let idle = ignores::idle(&annotations, &subject, job, report.errors.is_empty());
            let mut subject = subject.clone();
            subject.supplied.idle_ignores = &idle;
            let found = rules::check([rule], subject).into_iter();
            (report.findings).extend(found.filter_map(|it| admit(built_in_finding(it, job))));
        }
        report.notes.extend(configuration.limits_met());
        secrets.mask(&mut report);
        self.spare_what_generated_code_reads(job, &mut report.findings);
        then(module, report)
    }

    /// Drops what is filtered out, excluded or ignored, and gives the rest the project's severity.
    fn admit(&self, mut finding: Finding, job: &Job, annotations: &Annotations) -> Option<Finding> {
        let (rule, file) = (&*finding.rule.name, Path::new(&finding.location.file));
        let is_ignorable =
            || job.profile.config.rules.get(rule).is_none_or(|block| block.ignorable);
        // Annotations come first, since they note that they were of use.
        if (annotations.cover(rule, &finding.location) && is_ignorable())
            || !self.filter.keeps(&job.module.folder, file)
            || (rule == HARDCODED_SECRET && is_git_ignored(&self.start.absolute(file)))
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
        Some(finding)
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

fn built_in_finding(finding: rules::Finding, job: &Job) -> Finding {
    let parses = matches!(finding.place, Place::At(at) if at.file.errors().is_empty());
    let location = match finding.place {
        Place::At(at) => locate(at, finding.is_secret),
        Place::Absent { name, start, end } => Location {
            file: terraform::join(&job.module.folder.path, name).to_string_lossy().into(),
            start: start.into(),
            end: end.into(),
            ..Location::default()
        },
    };
    Finding {
        rule: RuleInfo {
            name: finding.rule.name.into(),
            summary: finding.rule.summary().into(),
            link: String::new(),
        },
        severity: finding.rule.severity,
        message: finding.message,
        location,
        callers: finding.callers.into_iter().map(Location::from).collect(),
        fix: finding.fix.filter(|_| parses),
        fixed: false,
    }
}

fn plugin_finding(finding: query::Finding) -> Finding {
    // A plugin writes native syntax.
    let file = finding.location.file;
    let fix = finding.fix.filter(|_| !file.is_json() && file.errors().is_empty());
    let fix =
        fix.map(|query::Fix { safety, edits }| Fix { safety, edits, is_module_specific: false });
    let locate = |at| locate(at, finding.is_secret);
    Finding {
        rule: RuleInfo {
            name: finding.rule.into(),
            summary: finding.summary.into(),
            link: finding.link,
        },
        severity: finding.severity,
        message: finding.message,
        location: locate(finding.location),
        callers: finding.callers.into_iter().map(locate).collect(),
        fix,
        fixed: false,
    }
}

fn locate(at: hcl::Location, is_secret: bool) -> Location {
    let mut location = Location::from(at);
    location.excerpt.take_if(|_| is_secret);
    location
}
