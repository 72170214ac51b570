//! Turns one module's findings into what may be shown.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, MatchKind};
use files::{join, path_text};
use hcl::File;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::Configuration;
use terraform::{Address, LoadError, Module};

use crate::diagnostic::{Diagnostic, Finding, Place};
use crate::identity::Identity;
use crate::location::Location;
use crate::outside::Outside;
use crate::report::Error;
use crate::secrets::{self, HiddenLines, MASK};

pub struct Redactor<'a> {
    folder: &'a Path,
    /// Those whose secrets a message could quote.
    files: Vec<&'a File>,
    known_files: FxHashSet<*const File>,
    /// A file of values holds secrets, whatever its name.
    files_of_values: Vec<&'a File>,
    quoted_secrets: OnceCell<Option<AhoCorasick>>,
    hidden_lines: FxHashMap<*const File, HiddenLines>,
    /// Set if the module reads files outside its repository.
    pub outside: Option<Outside>,
    /// More that no message may quote, such as the options in a config outside the repository.
    pub hidden_texts: &'a [String],
    /// The module's [`secrets::split_variables`].
    pub split_variables: Vec<String>,
    /// Why files have lost the edits of their fixes.
    pub unfixed_notes: Vec<String>,
    /// Whether diagnostics keep their source lines, which only the report for people shows.
    pub keeps_excerpts: bool,
    /// Whether each diagnostic gets a subject, which no report format has.
    pub keeps_subjects: bool,
    /// Whether each diagnostic and each error in a file gets its identity.
    pub keeps_identities: bool,
}

impl<'a> Redactor<'a> {
    /// `files` are all that the module in `folder` takes values from, but for `files_of_values`.
    pub fn new(folder: &'a Path, files: Vec<&'a File>, files_of_values: Vec<&'a File>) -> Self {
        Self {
            folder,
            known_files: files.iter().map(|&file| std::ptr::from_ref(file)).collect(),
            files,
            files_of_values,
            quoted_secrets: OnceCell::new(),
            hidden_lines: FxHashMap::default(),
            outside: None,
            hidden_texts: &[],
            split_variables: Vec::new(),
            unfixed_notes: Vec::new(),
            keeps_excerpts: true,
            keeps_subjects: true,
            keeps_identities: false,
        }
    }

    /// Adds a file that values pass through, such as one of a called module.
    pub fn add_file(&mut self, file: &'a File) {
        if self.known_files.insert(file) {
            self.files.push(file);
        }
    }

    /// Adds the files that a plan of `configuration` takes values from besides the module's own.
    pub fn add_inputs_of(&mut self, configuration: &'a Configuration) {
        let mut modules = FxHashSet::default();
        let called = configuration.called_modules().into_iter();
        let called = called.filter(|module| modules.insert(std::ptr::from_ref(*module)));
        let passed = configuration.options().passed.iter().flat_map(|passed| &passed.values);
        let files = called.flat_map(Module::files).chain(passed.map(|input| &input.place.0));
        files.for_each(|file| self.add_file(file));
    }

    pub fn diagnostic(&mut self, mut finding: Finding<'a>) -> Box<Diagnostic> {
        self.withhold_fix(&mut finding);
        if let Some(outside) = &mut self.outside {
            outside.conceal_finding(&mut finding);
        }
        let place = finding.location.in_file();
        let subject =
            finding.subject.or_else(|| Some(Box::new(self.subject(place?)?.into_owned())));
        let location = match place {
            Some(at) if self.keeps_excerpts && !finding.is_secret => self.quote(at),
            _ => self.locate(finding.location),
        };
        let identity = self.identify(finding.identity, &location.file, place);
        // Edits are of no use in a file whose text is not all in the tree.
        let can_be_edited = place.is_some_and(|at| at.file.errors().is_empty());
        let labels = finding.labels.into_iter().map(|label| label.map(|at| self.locate(at)));
        let is_harmless = finding.rule.needs.quotes_only_names && self.hidden_texts.is_empty();
        let labels = labels.collect();
        let mask = |text| if is_harmless { text } else { self.mask(text) };
        Box::new(Diagnostic {
            rule: finding.rule,
            severity: finding.severity,
            labels,
            message: mask(finding.message),
            help: finding.help.map(mask),
            location,
            subject: if self.keeps_subjects { subject } else { None },
            identity,
            fix: if can_be_edited { finding.fix } else { None },
            fixed: finding.fixed,
            is_known: false,
            is_secret: finding.is_secret,
            is_distinct: finding.is_distinct,
        })
    }

    /// Completes what a rule has `given` of an identity.
    fn identify(
        &mut self,
        given: Option<Box<Identity>>,
        file: &Arc<str>,
        place: Option<hcl::Location>,
    ) -> Option<Box<Identity>> {
        if !self.keeps_identities {
            return None;
        }
        let mut identity = given.unwrap_or_default();
        identity.file = Arc::clone(file);
        if let Some(at) = place {
            if self.outside.as_mut().is_some_and(|outside| outside.has(at.file)) {
                identity.locate_outside(at);
            } else {
                identity.locate(at);
            }
        }
        Some(identity)
    }

    /// Takes the fix from a finding whose file must not be written.
    fn withhold_fix(&mut self, finding: &mut Finding) {
        let (Some(fix), Some(at)) = (&finding.fix, finding.location.in_file()) else {
            return;
        };
        let reason = if self.outside.as_mut().is_some_and(|outside| outside.has(at.file)) {
            "it is outside the repository"
        } else if at.file.has_replaced_bytes() {
            "a comment in it is not UTF-8"
        } else {
            return;
        };
        // A run that only reports has dropped the edits, and has no use for the note.
        if !fix.edits.is_empty() {
            self.unfixed_notes.push(format!("{} is not fixed: {reason}", at.file.name()));
        }
        finding.fix = None;
    }

    pub fn load_error(&mut self, error: &'a LoadError) -> Error {
        let file = error.place.as_ref().map(|(file, _)| &**file);
        let error = match &error.place {
            Some((file, span)) => {
                let at = file.at(*span);
                let mut error = Error::at(self.quote(at), error.summary, &error.detail);
                if let Some(place) = &mut error.place {
                    place.identity = self.identify(None, &place.location.file, Some(at));
                }
                error
            }
            None => error.into(),
        };
        self.error_in(error, file)
    }

    pub fn error(&mut self, error: Error) -> Error {
        match &self.outside {
            // It speaks only of the text at its place.
            Some(outside) if error.place.is_some() => {
                self.masked(error.concealed_if(|path| outside.has_path(path)))
            }
            _ => self.error_in(error, None),
        }
    }

    pub fn note(&self, note: String) -> String {
        match &self.outside {
            Some(outside) => outside.conceal_note(note),
            None => note,
        }
    }

    fn error_in(&mut self, mut error: Error, file: Option<&File>) -> Error {
        if let Some(outside) = &mut self.outside {
            error.message = outside.error_message(&error.message, file);
        }
        self.masked(error)
    }

    fn masked(&self, error: Error) -> Error {
        Error { message: self.mask(error.message.into()).into(), ..error }
    }

    fn subject(&self, at: hcl::Location<'a>) -> Option<Address<'a>> {
        if self.keeps_subjects { Address::around(at) } else { None }
    }

    fn locate(&self, place: Place<'a>) -> Location {
        match place {
            Place::At(at) => Location::without_excerpt(at),
            Place::Absent { name, start, end } => Location {
                // tflint names no file then, which is clear enough for the current folder alone.
                file: if name.is_empty() && self.folder == Path::new(".") {
                    name.into()
                } else {
                    path_text(&join(self.folder, name)).into()
                },
                start: start.into(),
                end: end.into(),
                code_point_columns: [start.column, end.column],
                ..Location::default()
            },
        }
    }

    fn quote(&mut self, at: hcl::Location<'a>) -> Location {
        let is_split = |block| secrets::is_split_variable(block, &self.split_variables);
        if at.file.body().block_at(at.span.start).is_some_and(is_split)
            || self.files_of_values.iter().any(|file| file.name() == at.file.name())
            || self.outside.as_mut().is_some_and(|outside| outside.has(at.file))
        {
            return Location::without_excerpt(at);
        }
        let hidden = self.hidden_lines.entry(at.file);
        let hidden =
            hidden.or_insert_with(|| HiddenLines::within(at.file, 0..at.file.text().len()));
        Location::with_excerpt(at, |lines| !hidden.overlap(at.file, lines))
    }

    fn mask(&self, text: Box<str>) -> Box<str> {
        if self.hidden_texts.is_empty() && !text.contains(['"', '`']) {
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
        const SHORTEST_PASSWORD: usize = 6;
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
                if secret.is_certain && text.len() >= SHORTEST_PASSWORD && !is_like_a_name(text) {
                    forms.push(text.to_owned());
                }
            }
        }
        for text in self.hidden_texts {
            forms.extend([format!("{text:?}"), format!("\"{text}\""), format!("`{text}`")]);
            // The messages about naming formats and patterns have them bare.
            if text.len() > 1 && !is_like_a_name(text) {
                forms.push(text.clone());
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

/// Whether a message may hold `text` as one of its own words, or as a part of a name.
fn is_like_a_name(text: &str) -> bool {
    const LONG_TEXT_BYTES: usize = 16;
    text.len() < LONG_TEXT_BYTES && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_'))
}
