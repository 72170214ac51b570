//! A module's report as diagnostics, by file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{
    CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString,
    Range,
};

use super::document::module_of;
use super::positions::{Encoding, Positions};
use super::workspace::{Linted, Workspace};
use crate::engine::Profile;
use crate::report::{Error, Finding, Location, Report, Severity};

pub struct Analysis {
    /// By absolute path.
    pub problems: BTreeMap<PathBuf, Vec<Problem>>,
    pub profile: Option<Arc<Profile>>,
    pub notes: Vec<String>,
}

pub struct Problem {
    pub diagnostic: Diagnostic,
    /// None for an error, and for a finding that is shown away from its place.
    pub finding: Option<Finding>,
}

impl Analysis {
    pub fn new(linted: Linted, folder: &Path, workspace: &Workspace, encoding: Encoding) -> Self {
        let Linted { report, profile } = linted;
        let texts = read_texts(&report, workspace);
        let files = Files::new(&texts, workspace, encoding);
        let mut problems = BTreeMap::<_, Vec<_>>::new();
        let mut add = |path: &Path, diagnostic, finding| {
            let problem = Problem {
                diagnostic,
                finding,
            };
            problems.entry(path.to_owned()).or_default().push(problem);
        };
        // What is in no file that the user could open goes to the top of those that are open.
        let mut homeless = Vec::new();

        for error in &report.errors {
            let location = error.place.as_ref().map(|place| &place.location);
            let place = location.and_then(|location| files.place(location));
            if let Some((path, range)) = place {
                add(
                    path,
                    Diagnostic {
                        range,
                        ..of_error(error)
                    },
                    None,
                );
            }
            if profile.is_none() {
                let message = format!("This module is not linted. {error}");
                homeless.push(Diagnostic {
                    related_information: files.related(location, "the cause"),
                    ..diagnostic(Severity::Error, message)
                });
            } else if place.is_none() {
                homeless.push(of_error(error));
            }
        }
        for finding in report.findings {
            let diagnostic = Diagnostic {
                related_information: files.related(&finding.callers, "the value passes here"),
                ..of_finding(&finding)
            };
            match files.place(&finding.location) {
                Some((path, range)) => add(
                    path,
                    Diagnostic {
                        range,
                        ..diagnostic
                    },
                    Some(finding),
                ),
                None => homeless.push(diagnostic),
            }
        }
        for (path, _) in workspace.documents_of(folder) {
            homeless.iter().for_each(|it| add(path, it.clone(), None));
        }
        Self {
            problems,
            profile,
            notes: report.notes,
        }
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

fn of_error(Error { place, message }: &Error) -> Diagnostic {
    let summary = place.as_ref().map(|place| format!("{}. ", place.summary));
    diagnostic(Severity::Error, summary.unwrap_or_default() + message)
}

fn of_finding(finding: &Finding) -> Diagnostic {
    let link = finding.rule.link.parse().ok();
    let link = link.filter(|_| !finding.rule.link.is_empty());
    Diagnostic {
        code: Some(NumberOrString::String(finding.rule.name.to_string())),
        code_description: link.map(|href| CodeDescription { href }),
        ..diagnostic(finding.severity, finding.message.clone())
    }
}

/// The text that was linted, of each readable file that the report names.
fn read_texts<'a>(report: &Report, workspace: &'a Workspace) -> BTreeMap<String, Cow<'a, str>> {
    let places = report.errors.iter().flat_map(|error| &error.place);
    let findings = report.findings.iter();
    let locations = (places.map(|place| &place.location))
        .chain(findings.flat_map(|it| it.callers.iter().chain([&it.location])));
    let mut names: Vec<_> = locations.map(|location| &location.file).collect();
    names.sort_unstable();
    names.dedup();
    let read = |name: &String| {
        let path = workspace.start.absolute(Path::new(name));
        let text = match workspace.documents.get(&path) {
            // A config counts as it is saved.
            Some(document) if module_of(&path).is_some() => Cow::from(&document.text),
            _ => terraform::read_text(&path, name).ok()?.into(),
        };
        Some((name.clone(), text))
    };
    names.into_iter().filter_map(read).collect()
}

/// Finds a report's locations in the editor's view of the files.
struct Files<'a> {
    workspace: &'a Workspace,
    by_name: BTreeMap<&'a str, File<'a>>,
}

struct File<'a> {
    path: PathBuf,
    /// The length of a BOM on disk, which editors do not count.
    hidden: usize,
    positions: Positions<'a>,
}

impl<'a> Files<'a> {
    fn new(
        texts: &'a BTreeMap<String, Cow<str>>,
        workspace: &'a Workspace,
        encoding: Encoding,
    ) -> Self {
        let files = texts.iter().map(|(name, text)| {
            let shown = match text {
                Cow::Borrowed(buffer) => buffer,
                Cow::Owned(saved) => saved.strip_prefix('\u{feff}').unwrap_or(saved),
            };
            let file = File {
                path: workspace.start.absolute(Path::new(name)),
                hidden: text.len() - shown.len(),
                positions: Positions::new(shown, encoding),
            };
            (&**name, file)
        });
        Self {
            workspace,
            by_name: files.collect(),
        }
    }

    fn place(&self, Location { file, bytes, .. }: &Location) -> Option<(&Path, Range)> {
        let File {
            path,
            hidden,
            positions,
        } = self.by_name.get(&**file)?;
        let [start, end] = [bytes.start, bytes.end].map(|offset| offset.saturating_sub(*hidden));
        Some((path, positions.range(&(start..end))))
    }

    fn related<'l>(
        &self,
        locations: impl IntoIterator<Item = &'l Location>,
        message: &str,
    ) -> Option<Vec<DiagnosticRelatedInformation>> {
        let related = locations.into_iter().filter_map(|location| {
            let (path, range) = self.place(location)?;
            Some(DiagnosticRelatedInformation {
                location: lsp_types::Location::new(self.workspace.uri(path)?, range),
                message: message.into(),
            })
        });
        Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty())
    }
}
