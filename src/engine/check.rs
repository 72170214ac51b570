//! Checks one module, and keeps the findings that are to be reported.

use std::path::Path;

use rules::{Place, Subject, Supplied};
use terraform::Module;
use terraform::eval::Configuration;

use super::annotations::Annotations;
use super::{Engine, Job, schemas};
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
            if loaded
                .var_files()
                .iter()
                .any(|file| file.name() == place.location.file)
            {
                place.location.excerpt = None;
            }
        }
        let notes = loaded.notes().to_vec();
        (
            loaded,
            Report {
                findings: Vec::new(),
                errors,
                notes,
            },
        )
    }

    pub(super) fn check<T>(&self, job: &Job, then: impl FnOnce(&Module, Report) -> T) -> T {
        let (configuration, mut report) = self.load(job);
        report.errors.extend_from_slice(&job.profile.failures);
        let evaluator = configuration.root();
        let (module, sources) = (evaluator.module(), self.sources(job));

        let mut annotations = Annotations::default();
        for file in module.files() {
            annotations.read(file, &mut report.errors);
        }

        let mut found = rules::check(
            job.rules(),
            Subject {
                evaluator: evaluator.clone(),
                sources,
                supplied: Supplied {
                    schemas: Some(&job.profile.schemas),
                    ..Supplied::default()
                },
            },
        );
        let from_plugins = plugin::check(&job.profile.plugins, &evaluator);
        report
            .errors
            .extend(from_plugins.errors.into_iter().map(Error::from));
        (report.errors).extend(job.profile.schemas.faults().map(Error::new));
        found.retain(|finding| !schemas::repeats(finding, &from_plugins.findings));

        let findings = (found
            .into_iter()
            .map(|finding| built_in_finding(finding, job)))
        .chain(from_plugins.findings.into_iter().map(plugin_finding));
        report.findings = findings
            .filter_map(|finding| self.admit(finding, job, &annotations))
            .collect();
        then(module, report)
    }

    /// Drops what is filtered out, excluded or ignored, and gives the rest the project's severity.
    fn admit(&self, mut finding: Finding, job: &Job, annotations: &Annotations) -> Option<Finding> {
        let (rule, file) = (&*finding.rule.name, Path::new(&finding.location.file));
        let is_ignorable = || {
            job.profile
                .config
                .rules
                .get(rule)
                .is_none_or(|block| block.ignorable)
        };
        if !self.filter.keeps(&job.module.folder, file)
            || (annotations.cover(rule, &finding.location) && is_ignorable())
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

fn built_in_finding(finding: rules::Finding, job: &Job) -> Finding {
    let parses = matches!(finding.place, Place::At(at) if at.file.errors().is_empty());
    let location = match finding.place {
        Place::At(location) if finding.is_secret => Location {
            excerpt: None,
            ..location.into()
        },
        Place::At(location) => location.into(),
        Place::Absent { name, start, end } => Location {
            file: terraform::join(&job.module.folder.path, name)
                .to_string_lossy()
                .into(),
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
    let fix = finding
        .fix
        .filter(|_| !file.is_json() && file.errors().is_empty());
    let fix = fix.map(|query::Fix { safety, edits }| Fix {
        safety,
        edits,
        is_module_specific: false,
    });
    Finding {
        rule: RuleInfo {
            name: finding.rule.into(),
            summary: finding.summary.into(),
            link: finding.link,
        },
        severity: finding.severity,
        message: finding.message,
        location: finding.location.into(),
        callers: finding.callers.into_iter().map(Location::from).collect(),
        fix,
        fixed: false,
    }
}
