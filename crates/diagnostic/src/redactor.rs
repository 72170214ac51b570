//! Turns one module's findings into what may be shown.

use std::cell::OnceCell;
use std::path::Path;

use aho_corasick::{AhoCorasick, MatchKind};
use files::join;
use hcl::File;
use rustc_hash::FxHashMap;
use terraform::{Address, LoadError};

use crate::diagnostic::{Diagnostic, Finding, Place};
use crate::location::Location;
use crate::report::Error;
use crate::secrets::{self, HiddenLines, MASK};

pub struct Redactor<'a> {
    folder: &'a Path,
    /// Those whose secrets a message could quote.
    files: Vec<&'a File>,
    /// A file of values holds secrets, whatever its name.
    files_of_values: Vec<&'a File>,
    quoted_secrets: OnceCell<Option<AhoCorasick>>,
    hidden_lines: FxHashMap<*const File, HiddenLines>,
    /// Whether diagnostics keep their source lines, which only the report for people shows.
    pub keeps_excerpts: bool,
    /// Whether each diagnostic gets a subject, which no report format has.
    pub keeps_subjects: bool,
}

impl<'a> Redactor<'a> {
    /// `files` are all that the module in `folder` takes values from, but for `files_of_values`.
    pub fn new(folder: &'a Path, files: Vec<&'a File>, files_of_values: Vec<&'a File>) -> Self {
        Self {
            folder,
            files,
            files_of_values,
            quoted_secrets: OnceCell::new(),
            hidden_lines: FxHashMap::default(),
            keeps_excerpts: true,
            keeps_subjects: true,
        }
    }

    /// Adds a file that values pass through, such as one of a called module.
    pub fn add_file(&mut self, file: &'a File) {
        if !self.files.iter().any(|&known| std::ptr::eq(known, file)) {
            self.files.push(file);
        }
    }

    pub fn diagnostic(&mut self, finding: Finding<'a>) -> Box<Diagnostic> {
        let place = finding.location.in_file();
        let subject =
            finding.subject.or_else(|| Some(Box::new(self.subject(place?)?.into_owned())));
        let location = match place {
            Some(at) if self.keeps_excerpts && !finding.is_secret => self.quote(at),
            _ => self.locate(finding.location),
        };
        // Edits are of no use in a file whose text is not all in the tree.
        let can_be_edited = place.is_some_and(|at| at.file.errors().is_empty());
        let labels = finding.labels.into_iter().map(|label| label.map(|at| self.locate(at)));
        Box::new(Diagnostic {
            rule: finding.rule,
            severity: finding.severity,
            labels: labels.collect(),
            message: self.mask(finding.message),
            help: finding.help.map(|help| self.mask(help)),
            location,
            subject: if self.keeps_subjects { subject } else { None },
            fix: if can_be_edited { finding.fix } else { None },
            fixed: finding.fixed,
            is_secret: finding.is_secret,
            is_distinct: finding.is_distinct,
        })
    }

    pub fn load_error(&mut self, error: &'a LoadError) -> Error {
        let error = match &error.place {
            Some((file, span)) => {
                Error::at(self.quote(file.at(*span)), error.summary, &error.detail)
            }
            None => error.into(),
        };
        self.error(error)
    }

    pub fn error(&self, error: Error) -> Error {
        Error { message: self.mask(error.message.into()).into(), ..error }
    }

    fn subject(&self, at: hcl::Location<'a>) -> Option<Address<'a>> {
        if self.keeps_subjects { Address::around(at) } else { None }
    }

    fn locate(&self, place: Place<'a>) -> Location {
        match place {
            Place::At(at) => Location::without_excerpt(at),
            Place::Absent { name, start, end } => Location {
                file: join(self.folder, name).to_string_lossy().into(),
                start: start.into(),
                end: end.into(),
                code_point_columns: [start.column, end.column],
                ..Location::default()
            },
        }
    }

    fn quote(&mut self, at: hcl::Location<'a>) -> Location {
        if self.files_of_values.iter().any(|file| file.name() == at.file.name()) {
            return Location::without_excerpt(at);
        }
        let hidden = self.hidden_lines.entry(at.file);
        let hidden =
            hidden.or_insert_with(|| HiddenLines::within(at.file, 0..at.file.text().len()));
        Location::with_excerpt(at, |lines| !hidden.overlap(at.file, lines))
    }

    fn mask(&self, text: Box<str>) -> Box<str> {
        if !text.contains(['"', '`']) {
            return text;
        }
        let Some(secrets) = self.quoted_secrets.get_or_init(|| self.find_quoted_secrets()) else {
            return text;
        };
        let mut masked = String::new();
        secrets.replace_all_with(&text, &mut masked, |_, _, masked| {
            masked.push_str(MASK);
            true
        });
        masked.into()
    }

    fn find_quoted_secrets(&self) -> Option<AhoCorasick> {
        let mut forms = Vec::new();
        let files = self.files.iter().chain(&self.files_of_values);
        for secret in files.flat_map(|file| secrets::in_file(file)) {
            // Bare, a secret such as `admin` would match ordinary words.
            for text in secret.whole_texts() {
                forms.extend([format!("{text:?}"), format!("\"{text}\"")]);
                // To mask the name of its argument would give it away.
                if text != secret.name {
                    forms.push(format!("`{text}`"));
                }
            }
        }
        if forms.is_empty() {
            return None;
        }
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA))
            .build(&forms);
        Some(automaton.expect("files are smaller than its limits"))
    }
}
