//! A module's report as diagnostics, by file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{CodeDescription, Diagnostic, DiagnosticSeverity, NumberOrString};
use rustc_hash::FxHashSet;

use super::files::{Files, read_texts};
use super::positions::Encoding;
use super::workspace::{Linted, Workspace};
use crate::engine::Profile;
use diagnostic::{Error, Severity};
use files::AbsolutePath;

pub(super) struct Analysis {
    /// By absolute path.
    pub problems: BTreeMap<PathBuf, Vec<Problem>>,
    pub profile: Option<Arc<Profile>>,
    pub notes: Vec<String>,
    paths_read: FxHashSet<AbsolutePath>,
}

pub(super) struct Problem {
    pub diagnostic: Diagnostic,
    /// None for an error, and for a finding that is shown away from its place.
    pub finding: Option<diagnostic::Diagnostic>,
}

impl Analysis {
    /// Whether it could change with the file at `path`, or with that file's coming and going.
    pub(super) fn depends_on(&self, path: &Path) -> bool {
        path.ancestors().take(2).any(|path| self.paths_read.contains(path))
    }

    pub(super) fn new(
        linted: Linted,
        folder: &Path,
        workspace: &Workspace,
        encoding: Encoding,
    ) -> Self {
        let texts = read_texts(&linted, workspace);
        let Linted { report, profile, paths_read, .. } = linted;
        let files = Files::new(&texts, workspace, encoding);
        let mut problems = BTreeMap::<_, Vec<_>>::new();
        let mut add = |path: &Path, diagnostic, finding| {
            let problem = Problem { diagnostic, finding };
            problems.entry(path.to_owned()).or_default().push(problem);
        };
        // What is in no file that the user could open goes to the top of those that are open.
        let mut unplaced = Vec::new();

        for error in &report.errors {
            let location = error.place.as_ref().map(|place| &place.location);
            let place = location.and_then(|location| files.place(location));
            if let Some((path, range)) = place {
                add(path, Diagnostic { range, ..from_error(error) }, None);
            }
            if let Some(consequence) = consequence(error, profile.as_deref()) {
                let message = format!("{consequence} {error}");
                unplaced.push(Diagnostic {
                    related_information: files
                        .related(location.map(|location| (location, "the cause"))),
                    ..diagnostic(Severity::Error, message)
                });
            } else if place.is_none() {
                unplaced.push(from_error(error));
            }
        }
        for finding in report.findings {
            let diagnostic = Diagnostic {
                related_information: files
                    .related(finding.labels.iter().map(|it| (it.location(), it.message()))),
                ..from_finding(&finding)
            };
            match files.place(&finding.location) {
                Some((path, range)) => {
                    add(path, Diagnostic { range, ..diagnostic }, Some(*finding));
                }
                None => unplaced.push(diagnostic),
            }
        }
        for (path, _) in workspace.documents_of(folder) {
            for it in &unplaced {
                add(path, it.clone(), None);
            }
        }
        Self { problems, profile, notes: report.notes, paths_read }
    }
}

/// What a fault in the config means for the module, which would otherwise look clean.
fn consequence(error: &Error, profile: Option<&Profile>) -> Option<&'static str> {
    match profile {
        None => Some("This module is not linted."),
        Some(profile) if profile.failures.contains(error) => Some("Some rules did not run."),
        Some(_) => None,
    }
}

fn diagnostic(severity: Severity, message: String) -> Diagnostic {
    Diagnostic {
        severity: Some(match severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Notice => DiagnosticSeverity::INFORMATION,
        }),
        source: Some("rlint".into()),
        message,
        ..Diagnostic::default()
    }
}

fn from_error(Error { place, message }: &Error) -> Diagnostic {
    let summary = place.as_ref().map(|place| format!("{}. ", place.summary));
    diagnostic(Severity::Error, summary.unwrap_or_default() + message)
}

fn from_finding(finding: &diagnostic::Diagnostic) -> Diagnostic {
    let link = if finding.rule.link.is_empty() { None } else { finding.rule.link.parse().ok() };
    Diagnostic {
        code: Some(NumberOrString::String(finding.rule.name.to_string())),
        code_description: link.map(|href| CodeDescription { href }),
        ..diagnostic(finding.severity, finding.text().into_owned())
    }
}
