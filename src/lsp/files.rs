//! Finds a report's locations in the editor's view of the files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{DiagnosticRelatedInformation, Range};

use super::positions::{Encoding, Positions};
use super::workspace::{Linted, Workspace};
use diagnostic::{Label, Location};

/// The text that was linted, of each readable file that the report names.
pub(super) fn read_texts<'a>(
    linted: &Linted,
    workspace: &'a Workspace,
) -> BTreeMap<String, Cow<'a, str>> {
    let Linted { report, profile, .. } = linted;
    let config_errors = profile.as_ref().map_or(&report.errors, |it| &it.failures);
    let is_config = |name: &str| {
        let mut places = config_errors.iter().flat_map(|error| &error.place);
        places.any(|place| &*place.location.file == name)
    };
    let places = report.errors.iter().flat_map(|error| &error.place);
    let findings = report.findings.iter();
    let locations = (places.map(|place| &place.location))
        .chain(findings.flat_map(|it| it.labels.iter().map(Label::location).chain([&it.location])));
    let mut names: Vec<_> = locations.map(|location| &*location.file).collect();
    names.sort_unstable();
    names.dedup();
    let read = |name: &str| {
        let path = workspace.files().absolute(Path::new(name));
        let text = match workspace.documents.get(&*path) {
            // A config counts as it is saved.
            Some(document) if !is_config(name) => Cow::from(&document.text),
            _ => {
                let bytes = terraform::read_bytes(workspace.files(), &path).ok()?;
                let with_stand_ins = |bytes| hcl::File::parse_bytes(name, bytes).text().to_owned();
                String::from_utf8(bytes).unwrap_or_else(|it| with_stand_ins(it.into_bytes())).into()
            }
        };
        Some((name.to_owned(), text))
    };
    names.into_iter().filter_map(read).collect()
}

pub(super) struct Files<'a> {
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
    pub(super) fn new(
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
                path: workspace.files().absolute(Path::new(name)).into(),
                hidden: text.len() - shown.len(),
                positions: Positions::new(shown, encoding),
            };
            (&**name, file)
        });
        Self { workspace, by_name: files.collect() }
    }

    pub(super) fn place(&self, Location { file, bytes, .. }: &Location) -> Option<(&Path, Range)> {
        let File { path, hidden, positions } = self.by_name.get(&**file)?;
        let [start, end] =
            [bytes.start, bytes.end].map(|offset| (offset as usize).saturating_sub(*hidden));
        Some((path, positions.range(&(start..end))))
    }

    pub(super) fn related<'l>(
        &self,
        locations: impl IntoIterator<Item = (&'l Location, &'l str)>,
    ) -> Option<Vec<DiagnosticRelatedInformation>> {
        let related = locations.into_iter().filter_map(|(location, message)| {
            let (path, range) = self.place(location)?;
            Some(DiagnosticRelatedInformation {
                location: lsp_types::Location::new(self.workspace.uri(path)?.to_valid()?, range),
                message: message.into(),
            })
        });
        let related: Vec<_> = related.collect();
        if related.is_empty() { None } else { Some(related) }
    }
}
